#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "array/router.hpp"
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

/// Lays packet routes from trace units to free interface channels. The routes form a tree for each channel, of ports
/// and arbiters that nothing else uses, so that trace can never hold up the design's own streams. Only
/// where there is no such way does a route join one that the design has for trace.
class RouteLayer {
 public:
  RouteLayer(Partition partition, SwitchMap& switches, Sinks& sinks, Staging& staging);

  struct Destination {
    Sink sink;
    /// One that gets there.
    std::uint8_t packet_id = 0;
  };

  /// Stages a route from the unit's trace port, which must be unused, and takes the sink.
  [[nodiscard]] std::optional<Destination> lay(Unit unit);
  /// What the design leaves none of, for units in `row` that got no route.
  [[nodiscard]] std::string lack_below(AbsoluteRow row);

 private:
  /// A master port that belongs to one of the trees.
  struct Branch {
    Destination destination;
    /// What leads to it.
    SlaveSlot slot;
  };

  [[nodiscard]] std::vector<Hop> search(TilePort start);
  [[nodiscard]] std::optional<Destination> destination_through(const Hop& hop);
  void adopt_compiled_routes();
  void adopt_hop(TilePort slave, TilePort master, Destination destination);
  [[nodiscard]] bool has_arbiter_for(const Hop& hop);
  [[nodiscard]] bool has_room(Sink sink);
  [[nodiscard]] std::vector<unsigned> columns_to_go();
  void build(const std::vector<Hop>& hops, Destination destination);

  Partition partition_;
  SwitchMap& switches_;
  Sinks& sinks_;
  Staging& staging_;
  Driver driver_;
  std::map<TilePort, Branch> branches_;
  /// The free channels, and how many units each has been given.
  std::map<Sink, unsigned> loads_;
  /// A channel takes a word in each cycle, so units are spread over channels while there are any.
  unsigned most_load_ = 16;
  /// Slave ports from which a search has found no way.
  std::set<TilePort> dead_ends_;
  bool has_adopted_ = false;
};

}  // namespace aieutil::trace_setup
