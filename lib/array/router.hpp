#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "arch/stream_switch.hpp"

namespace aieutil {

/// One way through one switch.
struct Hop {
  TilePort slave;
  SwitchPort master;
  /// 1, or more when the route has been through this switch before.
  int passage = 1;

  [[nodiscard]] TilePort exit() const { return {slave.tile, master}; }
};

struct RouteRules {
  /// Whether the route may end with this hop.
  std::function<bool(const Hop&)> is_goal;
  /// What it costs to go on by a hop to the slave port `next`. Nothing if that way is taken.
  std::function<std::optional<unsigned>(const Hop&, TilePort next)> cost;
  /// At least what the rest of the way costs. The better this guess, the fewer ports are looked at.
  std::function<unsigned(Tile)> least_cost_from;
};

/// A cheap way from any of the slave ports `starts` to a goal, in the order of travel. Empty if there is none.
[[nodiscard]] std::vector<Hop> find_route(const Geometry& geometry, std::span<const TilePort> starts,
                                          const RouteRules& rules);

}  // namespace aieutil
