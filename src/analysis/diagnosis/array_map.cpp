#include "analysis/diagnosis/array_map.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/profile/report.hpp"
#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "model/activity.hpp"

namespace aieutil::diagnosis {
namespace {

template <Stall kind>
std::optional<Cycles> stall_of(const KernelTime& kernel) {
  return kernel.stall(kind);
}

constexpr auto known_map_metrics = std::to_array<MapMetric>({
    {.name = "busy",
     .description = "kernels' work and memory stalls, ports' transfers",
     .of_kernel = [](const KernelTime& kernel) { return kernel.busy(); },
     .of_port = &PortTime::running},
    {.name = "work",
     .description = "kernels running and not stalled",
     .of_kernel = [](const KernelTime& kernel) { return kernel.work(); }},
    {.name = "active",
     .description = "kernels started and not yet finished",
     .of_kernel = [](const KernelTime& kernel) { return kernel.active; }},
    {.name = "stalled",
     .description = "kernels and ports stalled for any reason",
     .of_kernel = [](const KernelTime& kernel) { return kernel.stalled(); },
     .of_port = &PortTime::stalled},
    {.name = "lock_stall", .description = "kernels waiting for a buffer", .of_kernel = stall_of<Stall::lock>},
    {.name = "memory_stall", .description = "kernels waiting for a memory bank", .of_kernel = stall_of<Stall::memory>},
    {.name = "stream_stall", .description = "kernels waiting for a stream", .of_kernel = stall_of<Stall::stream>},
    {.name = "cascade_stall", .description = "kernels waiting for a cascade", .of_kernel = stall_of<Stall::cascade>},
    {.name = "throughput", .description = "ports' words against their peak", .of_port = &PortTime::running},
});

void shade(ArrayMap& map, Tile tile, std::optional<double> percent) {
  std::optional<double>& shown = map.percents[tile];
  shown = std::max(shown, percent);
}

void shade_by_metric(ArrayMap& map, const MapMetric& metric, const Measures& measures, const Context& context) {
  map.title = fmt::format("{}: {}, in percent of the run", metric.name, metric.description);
  for (const KernelTime& kernel : measures.kernels) {
    shade(map, kernel.tile,
          percent_of(metric.of_kernel != nullptr ? metric.of_kernel(kernel) : std::nullopt, measures.run));
  }
  for (const PortTime& port : measures.ports) {
    const std::optional<double> percent =
        percent_of(metric.of_port != nullptr ? port.*metric.of_port : std::nullopt, measures.run);
    if (port.place) shade(map, port.place->tile, percent);
    if (port.place || !context.design) continue;
    if (const DesignPort* known = find_by(context.design->ports, port.name, &DesignPort::name))
      shade(map, known->tile, percent);
  }
}

void shade_by_event(ArrayMap& map, const std::string& name, const profile::ProfileReport* profile) {
  std::vector<std::string> choices = names_of(known_map_metrics);
  const std::vector<profile::ProfileEntry> none;
  for (const profile::ProfileEntry& entry : profile != nullptr ? profile->tiles : none) {
    for (const profile::EventCount& count : entry.counters) {
      add_once(choices, count.event);
      if (!equal_ignoring_case(count.event, name)) continue;
      map.title = count.event + ", in percent of the window";
      shade(map, entry.unit.tile, count.percent);
    }
  }
  if (map.title.empty())
    throw UsageError("--map: {} is no metric and no counted event; {}", quote(name), suggest(name, choices));
}

/// What `heat_map` counts gives work, but not whether a stall was for memory.
const MapMetric& default_metric(const Measures& measures) {
  const auto has_only_work = [](const KernelTime& kernel) { return kernel.work() && !kernel.busy(); };
  return known_map_metrics.at(std::ranges::any_of(measures.kernels, has_only_work) ? 1 : 0);
}

std::set<Tile> tiles_with_errors(const Evidence& evidence) {
  std::set<Tile> tiles(evidence.error_tiles.begin(), evidence.error_tiles.end());
  if (evidence.snapshots.empty()) return tiles;
  const status::ArraySnapshot& snapshot = evidence.snapshots.front();
  for (const status::TileState& state : snapshot.tiles) {
    for (const status::RaisedEvents& raised : state.events) {
      const auto is_fatal = [](const EventInfo* error) { return error->category.has_value(); };
      if (std::ranges::any_of(errors_in(snapshot.geometry.generation, raised), is_fatal)) tiles.insert(state.tile);
    }
  }
  return tiles;
}

/// Where the array is not known, the smallest that holds the tiles.
Geometry geometry_around(const std::map<Tile, std::optional<double>>& tiles) {
  Geometry geometry;
  for (const auto& [tile, percent] : tiles) {
    geometry.columns = static_cast<std::uint8_t>(
        std::max<unsigned>(geometry.columns, std::min(tile.column.value + 1U, Geometry::most_columns)));
    geometry.rows = static_cast<std::uint8_t>(
        std::max<unsigned>(geometry.rows, std::min(tile.row.value + 1U, Geometry::most_rows)));
  }
  return geometry;
}

}  // namespace

std::span<const MapMetric> map_metrics() { return known_map_metrics; }

std::optional<ArrayMap> map_array(const Evidence& evidence, const Context& context, const ReportOptions& options) {
  const Measures measures = measure(evidence, context);
  const std::string name = options.map_metric.value_or(std::string(default_metric(measures).name));
  ArrayMap map{.errors = tiles_with_errors(evidence), .was_asked_for = options.map_metric.has_value()};
  if (const MapMetric* metric = find_by(known_map_metrics, to_lower(name), &MapMetric::name)) {
    shade_by_metric(map, *metric, measures, context);
  } else {
    shade_by_event(map, name, evidence.profile);
  }
  for (const Tile tile : context.design ? tiles_of(*context.design) : std::vector<Tile>{})
    shade(map, tile, std::nullopt);
  for (const Tile tile : map.errors) shade(map, tile, std::nullopt);
  map.geometry = context.geometry.value_or(geometry_around(map.percents));
  std::erase_if(map.percents, [&](const auto& cell) {
    return !options.tiles.admits(cell.first) || !map.geometry.contains(cell.first);
  });
  if (map.percents.empty()) return std::nullopt;
  return map;
}

}  // namespace aieutil::diagnosis
