#include "analysis/status/array_reports.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace aieutil::status {
namespace {

std::string names_on(const Context& context, Tile tile) {
  if (tile.row.value != 0 || !context.design) return context.name_at(tile);
  std::vector<std::string> names;
  for (const DesignPort& port : context.design->ports) {
    if (port.tile == tile) names.push_back(port.name);
  }
  return join(names, ", ");
}

std::string graph_status_text(const std::vector<const TileState*>& tiles) {
  std::set<CoreActivity> seen;
  bool all_in_reset = true;
  for (const TileState* state : tiles) {
    if (!state->core) continue;
    const CoreActivity activity = activity_of(*state->core);
    seen.insert(is_waiting(activity) ? CoreActivity::executing : activity);
    all_in_reset = all_in_reset && CoreRegisters::reset.is_set(state->core->status);
  }
  if (seen.empty()) return "unknown";
  if (seen.contains(CoreActivity::executing)) return "running";
  if (seen.contains(CoreActivity::halted)) return "suspend";
  if (seen.contains(CoreActivity::done)) return "end";
  return all_in_reset ? "reset" : "stop";
}

std::vector<TileStatus> describe_tiles(const ArraySnapshot& snapshot, const std::vector<const TileState*>& states,
                                       const Context& context, const ReportOptions& options) {
  std::vector<TileStatus> tiles;
  for (const TileState* state : states) {
    if (!options.tiles.admits(state->tile)) continue;
    tiles.push_back(describe_tile(snapshot.geometry, *state, names_on(context, state->tile)));
    if (const CoreProgram* program = state->core ? context.program_at(state->tile) : nullptr)
      tiles.back().position = program->position_of(state->core->program_counter, state->core->link_register);
  }
  return tiles;
}

std::vector<const TileState*> tiles_of_kind(const ArraySnapshot& snapshot, TileKind kind) {
  std::vector<const TileState*> states;
  for (const TileState& state : snapshot.tiles) {
    if (snapshot.geometry.kind_of(state.tile) == kind) states.push_back(&state);
  }
  return states;
}

TileRowsReport rows_report(TileKind kind, const ArraySnapshot& snapshot, const Context& context,
                           const ReportOptions& options) {
  return {.kind = kind,
          .tiles = describe_tiles(snapshot, tiles_of_kind(snapshot, kind), context, options),
          .refusal = snapshot.refusal};
}

bool has_raised_error(const TileStatus& tile) { return tile.errors && !tile.errors->empty(); }

}  // namespace

CoreTilesReport aie_report(const ArraySnapshot& snapshot, const Context& context, const ReportOptions& options) {
  CoreTilesReport report{.geometry = snapshot.geometry, .refusal = snapshot.refusal};
  std::vector<const TileState*> rest = tiles_of_kind(snapshot, TileKind::core);
  const auto add_graph = [&](std::optional<std::size_t> id, std::string name,
                             const std::vector<const TileState*>& states) {
    report.graphs.push_back({.id = id,
                             .name = std::move(name),
                             .status = graph_status_text(states),
                             .tiles = describe_tiles(snapshot, states, context, options)});
  };
  const Design design = context.design.value_or(Design{});
  for (const DesignGraph& graph : design.graphs) {
    std::vector<const TileState*> states;
    for (const Tile tile : graph.cores) {
      const TileState* state = snapshot.find(tile);
      if (state == nullptr) continue;
      states.push_back(state);
      std::erase(rest, state);
    }
    add_graph(report.graphs.size(), graph.name, states);
    report.graphs.back().iteration_words = graph.iteration_words;
    report.graphs.back().pl_kernels = graph.pl_kernels;
  }
  report.runtime_parameters = design.runtime_parameters;
  if (!rest.empty()) add_graph(std::nullopt, "(tiles outside any graph)", rest);
  for (const DesignPort& port : design.ports) {
    if (port.type == PortType::gmio && port.channel && options.tiles.admits(port.tile)) report.gmios.push_back(port);
  }
  return report;
}

TileRowsReport aiemem_report(const ArraySnapshot& snapshot, const Context& context, const ReportOptions& options) {
  return rows_report(TileKind::memory, snapshot, context, options);
}

TileRowsReport aieshim_report(const ArraySnapshot& snapshot, const Context& context, const ReportOptions& options) {
  return rows_report(TileKind::interface, snapshot, context, options);
}

void add_routes(CoreTilesReport& report, const Routes& routes, const Context& context) {
  if (routes.refusal) return;
  report.routes = {.streams = routes.connections};
  if (!context.design) return;
  for (const DesignPort& port : context.design->ports) {
    report.routes->ports.push_back(
        {.name = port.name, .type = port.type, .direction = port.direction, .at = {port.tile, port.stream}});
  }
}

bool has_findings(const CoreTilesReport& report) {
  return std::ranges::any_of(
      report.graphs, [](const GraphStatus& graph) { return std::ranges::any_of(graph.tiles, has_raised_error); });
}

bool has_findings(const TileRowsReport& report) { return std::ranges::any_of(report.tiles, has_raised_error); }

bool selects_nothing(const CoreTilesReport& report) {
  return report.gmios.empty() &&
         std::ranges::all_of(report.graphs, [](const GraphStatus& graph) { return graph.tiles.empty(); });
}

bool selects_nothing(const TileRowsReport& report) { return report.tiles.empty(); }

}  // namespace aieutil::status
