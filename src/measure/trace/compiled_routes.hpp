#pragma once

#include <optional>
#include <string>
#include <vector>

#include "array/switch_map.hpp"
#include "measure/trace/sinks.hpp"

namespace aieutil::trace_setup {

[[nodiscard]] constexpr TilePort trace_port_of(Unit unit) { return {unit.tile, trace_port_of(unit.module)}; }

struct CompiledRoute {
  /// Where it ends: at a channel, or in the PL below an interface tile. Neither, if it is of no use.
  std::optional<Sink> sink;
  std::optional<Tile> into_logic;
  /// The packet ids that get there, and nowhere else if there are such.
  PacketIds ids = 0;
  /// If it is of no use: why, and what to do.
  std::string problem;
};

/// The channel behind an interface tile's SOUTH port, unless the port is wired past the DMA.
[[nodiscard]] std::optional<Sink> sink_behind(TilePort port, const Sinks& sinks, Staging& staging);

/// Follows the route that the design has from a unit's trace port.
[[nodiscard]] CompiledRoute follow_compiled_route(Unit unit, SwitchMap& switches, Sinks& sinks, Staging& staging);

/// Every trace unit that has a route to `sink`.
[[nodiscard]] std::vector<Unit> units_feeding(Sink sink, SwitchMap& switches, const Geometry& geometry);

}  // namespace aieutil::trace_setup
