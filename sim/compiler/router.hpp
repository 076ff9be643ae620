#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sim/compiler/layout.hpp"

namespace aieutil::sim {

/// One way through one switch.
struct Hop {
  Tile tile;
  SwitchPort slave;
  SwitchPort master;
};

/// Finds short ways through the switches' free ports, and keeps off gated tiles where it can.
class Router {
 public:
  /// The master at which a route may end, for one that has come in by `slave`.
  using Exit = std::function<std::optional<SwitchPort>(TilePort slave)>;

  explicit Router(Layout& layout);

  /// From any of `starts` to an exit, searching towards `target`. The ports of the route are taken; nothing is written.
  [[nodiscard]] std::optional<std::vector<Hop>> take_route(std::span<const TilePort> starts, Tile target,
                                                           const Exit& exit);
  /// A circuit from `source` to `sink`, which branches off one that already leaves `source`. False if there is no way.
  [[nodiscard]] bool connect(TilePort source, TilePort sink);

 private:
  struct Visit {
    TilePort slave;
    unsigned cost = 0;
    /// The visit before this one, and the master that led here from it.
    std::optional<std::size_t> previous;
    SwitchPort master;
  };

  [[nodiscard]] std::size_t key_of(TilePort slave) const;
  [[nodiscard]] std::vector<Visit> onward(const Visit& from) const;
  [[nodiscard]] std::vector<Hop> take_hops(const std::vector<Visit>& visits, std::size_t last, SwitchPort exit);

  Layout& layout_;
  /// By slave port. Each has one wire, so it also stands for the master at the other end.
  std::vector<bool> taken_;
  std::map<TilePort, std::vector<TilePort>> circuits_;
};

}  // namespace aieutil::sim
