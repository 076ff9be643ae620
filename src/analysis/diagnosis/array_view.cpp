#include "analysis/diagnosis/array_view.hpp"

#include <algorithm>

#include "analysis/design/report.hpp"
#include "analysis/profile/report.hpp"
#include "analysis/trace/trace_report.hpp"
#include "base/lists.hpp"

namespace aieutil::diagnosis {
namespace {

constexpr std::size_t most_shadings = 32;

void add_shading(ArrayView& view, ArrayMap map) {
  const bool has_figure = std::ranges::any_of(map.percents, [](const auto& tile) { return tile.second.has_value(); });
  if (has_figure && view.shadings.size() < most_shadings && !contains(view.shadings, map.title, &ArrayMap::title))
    view.shadings.push_back(std::move(map));
}

void add_measured_shadings(ArrayView& view, const Evidence& evidence, const Context& context, ReportOptions options) {
  std::vector<std::optional<std::string>> names{options.map_metric};
  for (const MapMetric& metric : map_metrics()) names.emplace_back(metric.name);
  // The first that has a figure is shown at the start, and a traced core is active all the time.
  std::stable_partition(names.begin() + 1, names.end(), [](const auto& name) { return name != "active"; });
  std::set<std::string> events;
  for (std::size_t index = 0; evidence.profile != nullptr && index < evidence.profile->tiles.size(); ++index) {
    for (const profile::EventCount& count : evidence.profile->tiles[index].counters) events.insert(count.event);
  }
  names.insert(names.end(), events.begin(), events.end());
  names.resize(std::min(names.size(), most_shadings));
  for (const std::optional<std::string>& name : names) {
    options.map_metric = name;
    std::optional<ArrayMap> map = map_array(evidence, context, options);
    if (!map) continue;
    for (const auto& [tile, percent] : map->percents) view.tiles.try_emplace(tile);
    for (const Tile tile : map->errors) view.errors.try_emplace(tile);
    add_shading(view, std::move(*map));
  }
}

void add_links(ArrayView& view, Tile tile, const CoreDesign& core) {
  for (const CoreLink& link : core.links) {
    if (!link.peer || !link.direction) continue;
    link.direction == Direction::input ? view.add_route(*link.peer, tile, link.name)
                                       : view.add_route(tile, *link.peer, link.name);
  }
}

void add_traced_tiles(ArrayView& view, const trace::TraceReport& report) {
  std::map<std::string, ArrayMap> by_event;
  for (const trace::StreamReport& stream : report.streams) {
    const Tile tile = stream.unit.tile;
    view.tiles[tile] = stream.name;
    for (const trace::EventFigures& event : stream.events) {
      std::optional<double>& shown = by_event[event.name].percents[tile];
      shown = std::max(shown, stream.percent_high(event));
    }
    if (stream.setup.core) add_links(view, tile, *stream.setup.core);
  }
  for (auto& [event, map] : by_event) {
    map.title = event + ", in percent of the traced cycles";
    add_shading(view, std::move(map));
  }
}

}  // namespace

void ArrayView::add_route(Tile from, Tile to, const std::string& name) {
  tiles.try_emplace(from);
  tiles.try_emplace(to);
  if (from == to) return;
  std::set<std::string>& names = routes[{from, to}];
  if (!name.empty()) names.insert(name);
}

void ArrayView::add_errors(const errors::ErrorReport& report) {
  for (const errors::ErrorRow& row : report.rows) {
    if (!row.record.tile) continue;
    tiles.try_emplace(*row.record.tile, row.name);
    errors[*row.record.tile].insert(row.record.event_name.value_or(errors::number_name(row.code)));
  }
}

void ArrayView::add_chain(std::span<const WaitStep> steps, const std::optional<Stage>& end) {
  for (const WaitStep& step : steps) {
    Wait wait{.tile = step.tile, .text = step.name + " waits for " + step.awaited_text()};
    if (step.is_inferred) wait.text += " (inferred)";
    if (end && end->name == step.waits_for) wait.awaited = end->tile;
    if (const WaitStep* next = find_by(steps, step.waits_for, &WaitStep::name)) wait.awaited = next->tile;
    if (wait.awaited == step.tile) wait.awaited.reset();
    tiles.try_emplace(step.tile, step.name);
    if (wait.awaited) tiles.try_emplace(*wait.awaited);
    chain.push_back(std::move(wait));
  }
}

void ArrayView::add_verdict(const BottleneckReport& report) {
  if (report.cause) {
    cause = report.cause->tile;
    tiles.try_emplace(*cause, report.cause->name);
  }
  if (!report.cause || report.verdict == Verdict::deadlock || report.chain_is_cycle)
    add_chain(report.chain, report.cause);
}

void ArrayView::add_check(const check::CheckReport& report) {
  add_chain(report.chain, std::nullopt);
  for (const check::Violation& finding : report.findings) {
    if (finding.severity != Severity::error || !finding.tile) continue;
    tiles.try_emplace(*finding.tile);
    errors[*finding.tile].emplace(name_of(finding.rule));
  }
}

ArrayView view_design(const Design& design) {
  const overview::DesignReport report = overview::describe(design);
  ArrayView view{.geometry = report.array_is_known ? std::optional(report.geometry) : std::nullopt};
  for (const overview::Core& core : report.named_cores) view.tiles[core.tile] = core.name;
  for (const CoreDesign& core : design.cores) add_links(view, core.tile, core);
  if (report.setups.empty() && design.layouts.size() == 1) {
    for (const DeclaredFlow& flow : design.layouts[0].flows) view.add_route(flow.source, flow.destination);
    for (const DeclaredFifo& fifo : design.layouts[0].fifos) {
      for (const Tile consumer : fifo.consumers) view.add_route(fifo.producer, consumer, fifo.name);
    }
  }
  if (report.setups.empty()) return view;
  const overview::Setup& setup = report.setups.front();
  for (const overview::Core& core : setup.cores) view.tiles[core.tile] = core.name;
  for (const overview::Flow& flow : setup.flows) {
    if (flow.carries_data()) view.add_route(flow.source.tile, flow.destination.tile, flow.name);
  }
  for (const overview::SharedFifo& fifo : setup.shared_fifos) view.add_route(fifo.producer, fifo.consumer, fifo.name);
  using overview::TileUse;
  for (const auto& [title, share] :
       {std::pair("data memory", &TileUse::memory_bytes), std::pair("program memory", &TileUse::program_bytes),
        std::pair("locks", &TileUse::locks), std::pair("buffer descriptors", &TileUse::descriptors)}) {
    ArrayMap map{.title = std::string(title) + ", in percent of what the tile has"};
    if (share == &TileUse::memory_bytes && !setup.has_declared_buffers) map.title += " (only what descriptors cover)";
    for (const TileUse& use : setup.tiles) {
      if (view.tiles.contains(use.tile) && (use.*share).capacity != 0)
        map.percents[use.tile] = 100.0 * (use.*share).used / (use.*share).capacity;
    }
    add_shading(view, std::move(map));
  }
  return view;
}

ArrayView view_array(const Evidence& evidence, const Context& context, const ReportOptions& options) {
  ArrayView view{.geometry = context.geometry};
  add_measured_shadings(view, evidence, context, options);
  if (evidence.trace != nullptr) add_traced_tiles(view, *evidence.trace);
  for (const status::Connection& stream : evidence.routes.connections) {
    if (options.tiles.admits(stream.from.tile) || options.tiles.admits(stream.to.tile))
      view.add_route(stream.from.tile, stream.to.tile);
  }
  if (!context.design) return view;
  // Where no switch was read, the design's files tell the routes.
  for (const auto& [ends, names] :
       evidence.routes.connections.empty() ? view_design(*context.design).routes : decltype(view.routes){}) {
    const Tile from = context.design->in_array(ends.first);
    const Tile to = context.design->in_array(ends.second);
    if (!options.tiles.admits(from) && !options.tiles.admits(to)) continue;
    view.add_route(from, to);
    view.routes[{from, to}].insert(names.begin(), names.end());
  }
  for (auto& [tile, name] : view.tiles) {
    if (name.empty()) name = context.name_at(tile);
    if (!name.empty()) continue;
    for (const DesignPort& port : context.design->ports) {
      if (port.tile == tile) name += (name.empty() ? "" : "+") + port.name;
    }
  }
  return view;
}

}  // namespace aieutil::diagnosis
