#include "diagnosis/verdict_plan.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "diagnosis/dataflow.hpp"
#include "staging/register_rules.hpp"

namespace aieutil::diagnosis {
namespace {

class VerdictPlanner {
 public:
  explicit VerdictPlanner(const Design& design) : design_(design) {}

  /// What the core's own counters cannot take goes to the memory module's.
  void watch_kernel(Tile tile) {
    for (const std::string_view name : {"ACTIVE", "LOCK_STALL", "MEMORY_STALL", "STREAM_STALL", "CASCADE_STALL"}) {
      const Unit unit{tile, has_room({tile, Module::core}) ? Module::core : Module::memory};
      add({.unit = unit, .name = name_at(design_, tile)},
          {.source = Module::core, .id = events_of(design_.geometry.generation, Module::core).id_of(name)});
    }
  }

  /// At the first of `places` that has a counter left, if any has.
  void watch_port(const Stage& port, const std::vector<TilePort>& places, PortState state) {
    for (const TilePort place : places) {
      const Unit unit{place.tile, switch_module_of(design_.geometry.kind_of(place.tile))};
      if (!has_room(unit)) continue;
      add({.unit = unit,
           .name = port.name,
           .direction = port.kind == StageKind::input ? Direction::input : Direction::output,
           .channels = {channel_number(port)}},
          {.source = unit.module,
           .id = events_of(design_.geometry.generation, unit.module).port(state, 0),
           .port = place.port});
      return;
    }
  }

  [[nodiscard]] ProfilePlan take_plan() { return std::move(plan_); }

 private:
  [[nodiscard]] std::uint8_t channel_number(const Stage& port) const {
    for (const DesignPort& known : design_.ports) {
      if (known.tile == port.tile && known.stream == port.stream && known.channel) return known.channel->number;
    }
    return port.stream.number;
  }

  [[nodiscard]] bool has_room(Unit unit) {
    const unsigned scrubbing = always_taken(design_.geometry, {.unit = unit, .kind = ResourceKind::counter}) ? 1 : 0;
    return used_[unit] + scrubbing < registers_of(design_.geometry.generation, unit.module).counters;
  }

  void add(PlanEntry entry, PlannedEvent event) {
    ++used_[entry.unit];
    const auto [place, is_new] = entry_of_.try_emplace({entry.unit, event.port}, plan_.entries.size());
    entry.metric_set = verdict_set;
    if (is_new) plan_.entries.push_back(std::move(entry));
    plan_.entries[place->second].events.push_back(std::move(event));
  }

  const Design& design_;
  ProfilePlan plan_;
  std::map<Unit, unsigned> used_;
  std::map<std::pair<Unit, std::optional<SwitchPort>>, std::size_t> entry_of_;
};

std::set<Tile> cores_to_watch(const Design& design) {
  std::set<Tile> cores;
  for (const DesignGraph& graph : design.graphs) cores.insert(graph.cores.begin(), graph.cores.end());
  for (const DesignKernel& kernel : design.kernels) cores.insert(kernel.tile);
  if (design.has_metadata) return cores;
  for (unsigned column = 0; column < design.partition.width; ++column) {
    for (unsigned row = design.geometry.memory_rows + 1U; row < design.geometry.rows; ++row) {
      cores.insert(tile_at(design.partition.first.value + column, row));
    }
  }
  return cores;
}

std::vector<TilePort> places_to_watch(const Stage& port, const status::Wiring& wiring) {
  std::vector<TilePort> places{{port.tile, port.stream}};
  const auto route = std::ranges::find(wiring.port_routes, places.front(), &status::PortRoute::port);
  if (route != wiring.port_routes.end()) places.insert(places.end(), route->passes.begin(), route->passes.end());
  return places;
}

}  // namespace

ProfilePlan verdict_plan(const Design& design, const status::Wiring& wiring) {
  VerdictPlanner planner(design);
  for (const Tile tile : cores_to_watch(design)) planner.watch_kernel(tile);
  const std::vector<Stage> ports = port_stages(design, wiring);
  // Stalls decide the verdict, so they come first. A port's own tile serves it before it serves a passing stream.
  for (const PortState state : {PortState::stalled, PortState::running}) {
    for (const Stage& port : ports) planner.watch_port(port, places_to_watch(port, wiring), state);
  }
  return planner.take_plan();
}

}  // namespace aieutil::diagnosis
