
#include "base/json.hpp"
#include "base/lists.hpp"
#include "render/reports/bottleneck.hpp"
#include "render/reports/trace.hpp"

namespace aieutil::diagnosis {
namespace {

Json evidence_json(const StageEvidence& row, Cycles run) {
  Json json = Json::object({{"name", row.stage.name},
                            {"kind", name_of(row.stage.kind)},
                            {"column", row.stage.tile.column.value},
                            {"row", row.stage.tile.row.value},
                            {"demand_cycles", to_json(row.demand)},
                            {"demand_percent", percent_of(row.demand, run)}});
  if (row.kernel) {
    json["active_cycles"] = to_json(row.kernel->active);
    json["work_cycles"] = to_json(row.kernel->work());
    for (const Stall stall : all_stalls) {
      json[std::string(name_of(stall)) + "_stall_cycles"] = to_json(row.kernel->stall(stall));
    }
  }
  if (row.port) {
    json["running_cycles"] = to_json(row.port->running);
    json["stalled_cycles"] = to_json(row.port->stalled);
    json["peak_percent"] = percent_of(row.port->running, run);
  }
  return json;
}

Json remedy_json(const Remedy& remedy) {
  return Json::object({{"name", remedy.name},
                       {"change", remedy.change},
                       {"gain_percent", remedy.gain_percent},
                       {"at_most", remedy.at_most}});
}

Json wait_json(const trace::Wait& wait) {
  return Json::object({{"direction", wait.direction},
                       {"channel", wait.channel},
                       {"name", text_or_null(wait.name)},
                       {"cycles", wait.cycles},
                       {"kind", wait.kind},
                       {"count", wait.kind == trace::WaitKind::lock ? Json(wait.count) : Json()},
                       {"pace", wait.pace},
                       {"peer", wait.peer},
                       {"by_elimination", wait.by_elimination},
                       {"candidates", wait.candidates}});
}

Json budget_json(const CoreBudget& core) {
  const trace::Budget& budget = core.budget;
  const std::optional<trace::GapPattern>& gaps = budget.gaps;
  return Json::object(
      {{"name", core.name},
       {"column", core.tile.column},
       {"row", core.tile.row},
       {"design", text_or_null(core.design)},
       {"cycles", budget.cycles},
       {"region_cycles", budget.region_cycles},
       {"outside_cycles", budget.outside_cycles},
       {"lost_cycles", budget.lost_cycles},
       {"waits", json_list(budget.waits, wait_json)},
       {"memory_stall_cycles", budget.memory_stall_cycles},
       {"gaps", gaps ? Json::object({{"count", gaps->count}, {"mean", gaps->mean}, {"among", gaps->among}}) : Json()},
       {"traces_locks", budget.traces_locks},
       {"traces_regions", budget.traces_regions}});
}

}  // namespace

Json steps_json(const std::vector<WaitStep>& steps, const std::vector<timestamps::LastStamp>& stamps) {
  return json_list(steps, [&](const WaitStep& step) {
    Json last;
    if (const auto* stamp = find_by(stamps, step.tile, &timestamps::LastStamp::tile))
      last = Json::object({{"id", stamp->id}, {"cycle", stamp->cycle}, {"later_dropped", stamp->later_dropped}});
    Json json = Json::object({{"name", step.name},
                              {"waits_for", step.waits_for},
                              {"column", step.tile.column.value},
                              {"row", step.tile.row.value},
                              {"through", to_json(step.through)},
                              {"alternatives", to_json(step.alternatives)},
                              {"last_timestamp", last}});
    if (step.position) json["position"] = to_json(*step.position);
    return json;
  });
}

Json report_json(const BottleneckReport& report) {
  const auto row_json = [&](const StageEvidence& row) { return evidence_json(row, report.run.value_or(Cycles{})); };
  const std::optional<Stage>& cause = report.cause;
  return Json::object({{"verdict", name_of(report.verdict)},
                       {"name", cause && !cause->name.empty() ? Json(cause->name) : Json()},
                       {"column", cause ? Json(cause->tile.column.value) : Json()},
                       {"row", cause ? Json(cause->tile.row.value) : Json()},
                       {"summary", report.summary},
                       {"remedies", json_list(report.remedies, remedy_json)},
                       {"complete", report.complete},
                       {"state", name_of(report.state)},
                       {"watched_cycles", to_json(report.watched)},
                       {"window_cycles", to_json(report.window)},
                       {"run_cycles", to_json(report.run)},
                       {"evidence", json_list(report.evidence, row_json)},
                       {"chain", steps_json(report.chain, report.last_stamps)},
                       {"cycle", report.chain_is_cycle},
                       {"blocked", steps_json(report.blocked, report.last_stamps)},
                       {"budgets", json_list(report.budgets, budget_json)},
                       {"advice", to_json(report.advice)},
                       {"notes", to_json(report.notes)}});
}

void add_metrics(const BottleneckReport& report, MetricsWriter& metrics) {
  metrics.add({.name = "bottleneck_verdict", .help = "1, with the verdict and the stage that it names as labels."},
              {{"verdict", std::string(name_of(report.verdict))},
               {"name", report.cause ? report.cause->name : ""},
               {"state", std::string(name_of(report.state))}},
              1);
  metrics.add({.name = "bottleneck_complete", .help = "1 if the readings behind the verdict are whole."}, {},
              report.complete ? 1 : 0);
  for (const StageEvidence& row : report.evidence) {
    const std::optional<double> percent = percent_of(row.demand, report.run.value_or(Cycles{}));
    if (!percent) continue;
    metrics.add({.name = "bottleneck_demand_ratio", .help = "Part of the run that a kernel or port needs by itself."},
                {{"name", row.stage.name},
                 {"kind", std::string(name_of(row.stage.kind))},
                 {"column", std::to_string(row.stage.tile.column.value)},
                 {"row", std::to_string(row.stage.tile.row.value)}},
                *percent / 100);
  }
}

void write_csv(const BottleneckReport& report, CsvWriter& csv) {
  csv.header({"name", "kind", "column", "row", "verdict", "demand_cycles", "active_cycles", "work_cycles",
              "lock_stall_cycles", "memory_stall_cycles", "stream_stall_cycles", "cascade_stall_cycles",
              "running_cycles", "stalled_cycles"});
  for (const StageEvidence& row : report.evidence) {
    Json json = evidence_json(row, Cycles{});
    if (report.cause && report.cause->name == row.stage.name && report.cause->tile == row.stage.tile)
      json["verdict"] = report.verdict;
    csv.row_of(json);
  }
}

}  // namespace aieutil::diagnosis
