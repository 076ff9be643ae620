#include "analysis/diagnosis/verdict_plan.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/diagnosis/paths.hpp"
#include "driver/device_facts.hpp"

namespace aieutil::diagnosis {
namespace {

/// A core's events in the order in which they get counters.
struct KernelEvents {
  std::vector<std::string_view> names{"ACTIVE", "LOCK_STALL", "MEMORY_STALL"};
  /// The last ones are stalls that this core cannot have, which its sticky event bits confirm. They give way to others.
  std::size_t dispensable = 0;
};

class VerdictPlanner {
 public:
  VerdictPlanner(const Design& design, std::map<Tile, KernelEvents> kernels)
      : design_(design),
        kernels_(std::move(kernels)),
        plan_{.partition = design.partition, .first_turn = shortest_turn} {}

  /// One count for all four channels of a tile, if its kernel can spare a counter.
  void watch_dma(Tile tile) {
    const Unit unit{tile, Module::memory};
    if (room_in(unit) == 0 || !kernel_can_spare_one(tile)) return;
    const EventTable& table = events_of(design_.geometry.generation, Module::memory);
    std::uint32_t members = 0;
    for (const DmaDirection direction : dma_directions) {
      for (const DmaChannel channel : {DmaChannel{direction, 0}, DmaChannel{direction, 1}})
        members |= 1U << table.find(memory_wait_event(design_.geometry.generation, channel))->bit;
    }
    add({.unit = unit, .name = name_at(design_, tile)},
        {.source = Module::memory, .id = table.id_of(dma_wait_group), .group_members = members});
  }

  /// What a core's own counters cannot take goes to the memory module's.
  void watch_kernels() {
    for (const auto& [tile, events] : kernels_) {
      for (const std::string_view name : events.names) {
        const Unit unit{tile, room_in({tile, Module::core}) > 0 ? Module::core : Module::memory};
        if (room_in(unit) == 0) break;
        add({.unit = unit, .name = name_at(design_, tile)},
            {.source = Module::core, .id = events_of(design_.geometry.generation, Module::core).id_of(name)});
      }
    }
  }

  /// At the first of `places` that has a counter left. Failing that at the port itself, where the set-up borrows a
  /// counter or lets the events take turns.
  void watch_port(const Stage& port, const std::vector<TilePort>& places, PortState state) {
    const auto unit_at = [&](TilePort place) {
      return Unit{place.tile, switch_module_of(design_.geometry.kind_of(place.tile))};
    };
    const auto roomy = std::ranges::find_if(places, [&](TilePort place) { return has_room_for_port(unit_at(place)); });
    const TilePort place = roomy != places.end() ? *roomy : places.front();
    const Unit unit = unit_at(place);
    add({.unit = unit,
         .name = port.name,
         .direction = port.kind == StageKind::input ? Direction::input : Direction::output,
         .channels = {channel_number(port)}},
        {.source = unit.module,
         .id = events_of(design_.geometry.generation, unit.module).port(state, 0),
         .port = place.port});
  }

  [[nodiscard]] ProfilePlan take_plan() { return std::move(plan_); }

 private:
  [[nodiscard]] std::uint8_t channel_number(const Stage& port) const {
    for (const DesignPort& known : design_.ports) {
      if (known.tile == port.tile && known.stream == port.stream && known.channel) return known.channel->number;
    }
    return port.stream.number;
  }

  [[nodiscard]] unsigned room_in(Unit unit) {
    const unsigned scrubbing = always_taken(design_.geometry, {.unit = unit, .kind = ResourceKind::counter}) ? 1 : 0;
    const unsigned free = registers_of(design_.geometry.generation, unit.module).counters - scrubbing;
    return free - std::min(free, used_[unit]);
  }

  [[nodiscard]] bool kernel_can_spare_one(Tile tile) {
    const auto kernel = kernels_.find(tile);
    return kernel == kernels_.end() || room_in({tile, Module::core}) + room_in({tile, Module::memory}) >
                                           kernel->second.names.size() - kernel->second.dispensable;
  }

  [[nodiscard]] bool has_room_for_port(Unit unit) { return room_in(unit) > 0 && kernel_can_spare_one(unit.tile); }

  void add(PlanEntry entry, PlannedEvent event) {
    ++used_[entry.unit];
    const auto [place, is_new] = entry_of_.try_emplace({entry.unit, event.port}, plan_.entries.size());
    entry.metric_set = verdict_set;
    if (is_new) plan_.entries.push_back(std::move(entry));
    plan_.entries[place->second].events.push_back(std::move(event));
  }

  const Design& design_;
  std::map<Tile, KernelEvents> kernels_;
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

std::map<Tile, KernelEvents> events_to_watch(const Design& design, const status::Routes& routes) {
  const std::set<Tile> cores = cores_to_watch(design);
  std::set<Tile> streaming;
  for (const status::Connection& connection : routes.connections) {
    for (const TilePort end : {connection.from, connection.to}) {
      if (end.port.kind == PortKind::core) streaming.insert(end.tile);
    }
  }
  std::map<Tile, KernelEvents> kernels;
  for (const Tile tile : cores) {
    KernelEvents& events = kernels[tile];
    const auto is_core = [&](Tile other) { return cores.contains(other); };
    const bool has_stream = streaming.contains(tile);
    events.dispensable = (has_stream ? 0U : 1U) + (std::ranges::any_of(tiles_around(tile), is_core) ? 0U : 1U);
    events.names.insert(events.names.end(), {"CASCADE_STALL", "STREAM_STALL"});
    if (has_stream) std::swap(events.names.at(3), events.names.at(4));
  }
  return kernels;
}

std::set<Tile> core_tiles_with_dma(const Geometry& geometry, const status::Routes& routes) {
  std::set<Tile> tiles;
  for (const status::Connection& connection : routes.connections) {
    for (const TilePort end : {connection.from, connection.to}) {
      if (end.port.kind == PortKind::dma && geometry.kind_of(end.tile) == TileKind::core) tiles.insert(end.tile);
    }
  }
  return tiles;
}

std::vector<TilePort> places_to_watch(const Stage& port, const status::Routes& routes) {
  std::vector<TilePort> places{{port.tile, port.stream}};
  const auto route = std::ranges::find(routes.port_routes, places.front(), &status::PortRoute::port);
  if (route != routes.port_routes.end()) places.insert(places.end(), route->passes.begin(), route->passes.end());
  return places;
}

}  // namespace

ProfilePlan verdict_plan(const Design& design, const status::Routes& routes) {
  VerdictPlanner planner(design, events_to_watch(design, routes));
  const std::vector<Stage> ports = port_stages(design, routes);
  // Stalls decide the verdict, so they come first. A port's own tile serves it before it serves a passing stream.
  for (const PortState state : {PortState::stalled, PortState::running}) {
    for (const Stage& port : ports) planner.watch_port(port, places_to_watch(port, routes), state);
  }
  for (const Tile tile : core_tiles_with_dma(design.geometry, routes)) planner.watch_dma(tile);
  planner.watch_kernels();
  return planner.take_plan();
}

}  // namespace aieutil::diagnosis
