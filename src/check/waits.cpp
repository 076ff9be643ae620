#include "check/waits.hpp"

#include <algorithm>

#include "formats/design/core_survey.hpp"
#include "measure/readings/readings.hpp"

namespace aieutil::check {
namespace {

diagnosis::CoreLocks locks_of(const sim::CoreTotals& core, const Geometry& geometry, const RegisterImage& registers) {
  const std::optional<design::CoreSurvey> survey =
      design::survey_core(design::interpreter_of(registers, geometry, core.tile), {});
  // Locks come in pairs, so the survey has ended early if it met fewer releases.
  diagnosis::CoreLocks locks{.may_release_others = !survey || survey->released.size() < survey->acquired.size()};
  if (core.awaits) locks.awaited = {.tile = core.awaits->tile, .number = core.awaits->step.lock};
  for (const std::uint8_t id : survey ? survey->released : std::set<std::uint8_t>{}) {
    const std::optional<scalar::TileLock> lock = scalar::lock_of(core.tile, id);
    if (lock) locks.released.push_back({.tile = lock->tile, .number = lock->lock});
  }
  return locks;
}

}  // namespace

Waits waits_of(const Design& design, const compiled::CompiledDesign& compiled, const Stretch& stretch,
               const sim::Play& play, TileChannel awaited, const Names& names) {
  // The simulator is read in the array's columns, and all that follows is in the design's own.
  Design placed = bare_design(compiled.geometry, compiled.partition);
  for (const sim::CoreTotals& core : play.cores) placed.kernels.push_back({.tile = placed.in_array(core.tile)});
  status::ArraySnapshot snapshot = status::take_snapshot(*play.simulator, placed);
  status::Routes routes = status::read_routes(*play.simulator, placed);
  const auto make_own = [&](Tile& tile) {
    tile = tile_at(tile.column.value - placed.partition.first.value, tile.row.value);
  };
  for (status::TileState& state : snapshot.tiles) make_own(state.tile);
  for (status::Connection& stream : routes.connections) {
    make_own(stream.from.tile);
    make_own(stream.to.tile);
  }
  routes.port_routes.clear();

  Design own = bare_design(compiled.geometry, compiled.geometry.whole_array());
  own.layouts = design.layouts;
  diagnosis::Insight insight;
  for (const sim::CoreTotals& core : play.cores) {
    own.kernels.push_back({.name = names.core(core.tile), .tile = core.tile});
    insight[core.tile] = locks_of(core, compiled.geometry, stretch.registers);
  }
  for (unsigned column = 0; column < compiled.partition.width; ++column) {
    for (const DmaDirection direction : dma_directions) {
      for (DmaChannel channel{.direction = direction}; channel.number < 2; ++channel.number) {
        own.ports.push_back({.name = names.of({tile_at(column, 0), channel}),
                             .type = PortType::gmio,
                             .direction = direction == DmaDirection::mm2s ? Direction::input : Direction::output,
                             .tile = tile_at(column, 0),
                             .stream = port_of(compiled.geometry.generation, TileKind::interface, channel)});
      }
    }
  }
  Waits waits{.graph = build_wait_graph(snapshot, routes, own, diagnosis::Dataflow(own, routes, {}), insight)};
  const auto start = std::ranges::find_if(waits.graph, [&](const diagnosis::Actor& actor) {
    return actor.tile == awaited.tile && actor.channel == awaited.channel;
  });
  if (start != waits.graph.end())
    waits.path = diagnosis::path_from(waits.graph, static_cast<std::size_t>(start - waits.graph.begin()));
  return waits;
}

}  // namespace aieutil::check
