#include "analysis/diagnosis/array_view.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/profile/report.hpp"
#include "analysis/trace/trace_report.hpp"

namespace aieutil::diagnosis {
namespace {

constexpr std::size_t most_shadings = 32;

void add_shading(ArrayView& view, ArrayMap map) {
  const bool has_figure = std::ranges::any_of(map.percents, [](const auto& tile) { return tile.second.has_value(); });
  if (has_figure && view.shadings.size() < most_shadings &&
      std::ranges::count(view.shadings, map.title, &ArrayMap::title) == 0)
    view.shadings.push_back(std::move(map));
}

void add_measured_shadings(ArrayView& view, const Evidence& evidence, const Context& context, ReportOptions options) {
  std::vector<std::optional<std::string>> names{options.map_metric};
  for (const MapMetric& metric : map_metrics()) names.emplace_back(metric.name);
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

void add_traced_tiles(ArrayView& view, const trace::TraceReport& report) {
  std::map<std::string, ArrayMap> by_event;
  for (const trace::StreamReport& stream : report.streams) {
    const Tile tile = stream.unit.tile;
    view.tiles[tile] = stream.name;
    for (const trace::EventFigures& event : stream.events) {
      std::optional<double>& shown = by_event[event.name].percents[tile];
      shown = std::max(shown, stream.percent_high(event));
    }
    if (!stream.setup.core) continue;
    for (const auto& link : stream.setup.core->links) {
      if (!link.peer || !link.direction) continue;
      link.direction == Direction::input ? view.add_route(*link.peer, tile, link.name)
                                         : view.add_route(tile, *link.peer, link.name);
    }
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
    Wait wait{.tile = step.tile, .text = step.name + " waits for " + step.waits_for};
    if (end && end->name == step.waits_for) wait.awaited = end->tile;
    if (const auto next = std::ranges::find(steps, step.waits_for, &WaitStep::name); next != steps.end())
      wait.awaited = next->tile;
    if (wait.awaited == step.tile) wait.awaited.reset();
    if (std::string& name = tiles[step.tile]; name.empty()) name = step.name;
    if (wait.awaited) tiles.try_emplace(*wait.awaited);
    chain.push_back(std::move(wait));
  }
}

void ArrayView::add_verdict(const BottleneckReport& report) {
  if (report.cause) {
    cause = report.cause->tile;
    tiles.try_emplace(*cause, report.cause->name);
  }
  if (!report.cause || report.verdict == Verdict::deadlock || report.chain_is_cycle) add_chain(report.chain, report.cause);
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
