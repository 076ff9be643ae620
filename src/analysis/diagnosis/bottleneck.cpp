#include "analysis/diagnosis/bottleneck.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/diagnosis/demand.hpp"
#include "analysis/diagnosis/sketch.hpp"
#include "analysis/diagnosis/wait_chain.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil::diagnosis {
namespace {

constexpr std::size_t most_names_in_a_cycle = 6;

std::string cycle_sentence(const std::vector<WaitStep>& chain) {
  const WaitStep& first = chain.front();
  if (chain.size() == 1) return fmt::format("Deadlock: {} waits for itself.", first.name);
  if (chain.size() > most_names_in_a_cycle) {
    return fmt::format("Deadlock: {} and {} other kernels wait for each other in a cycle.", first.name,
                       chain.size() - 1);
  }
  const auto clause = [](const WaitStep& step) { return step.name + " waits for " + step.awaited_text(); };
  return fmt::format("Deadlock: {}.", join_each(chain, ", and ", clause));
}

std::string waiting_sentence(const Liveness& liveness) {
  if (liveness.is_cycle) return cycle_sentence(liveness.chain);
  const WaitStep& end = liveness.chain.back();
  const bool ends_at_cause = liveness.cause && liveness.cause->name == end.name;
  const std::string name = ends_at_cause ? to_string(*liveness.cause) : end.name;
  if (liveness.may_be_slow) {
    return fmt::format(
        "Nothing moved while we watched: the waiting ends at {}. Its words could not be counted here, so it may be "
        "slow rather than stuck.",
        name);
  }
  const std::string_view opening = liveness.state == GraphState::stuck ? "Deadlock" : "The graph is at rest";
  return fmt::format("{}: the waiting ends at {}, which waits for {}.", opening, name, end.waits_for);
}

std::vector<StageEvidence> evidence_rows(const Demands& demands, const Dataflow& flow, const TileFilter& tiles) {
  std::vector<StageEvidence> rows;
  for (const Demand& demand : demands.stages) {
    if ((demand.kernel == nullptr && demand.port == nullptr) || !tiles.admits(flow[demand.stage].tile)) continue;
    StageEvidence& row = rows.emplace_back(StageEvidence{.stage = flow[demand.stage]});
    if (demand.kernel != nullptr) row.kernel = *demand.kernel;
    if (demand.port != nullptr) row.port = *demand.port;
    if (row.kernel) row.demand = row.kernel->busy();
    if (row.port && demand.is_whole)
      row.demand = Cycles{static_cast<std::uint64_t>(std::min(demand.likely + 0.5, 1e19))};
  }
  std::ranges::stable_sort(rows, std::greater{}, [](const StageEvidence& row) {
    return std::pair(row.demand, row.kernel ? row.kernel->work() : row.port->running);
  });
  return rows;
}

std::optional<std::string> note_on_job(const Liveness& liveness, const Evidence& evidence) {
  constexpr std::string_view after_a_hang =
      "The driver ends a job 2 s after it hangs and makes its context anew, so if one did, this is the array after "
      "that and not the hang; 'examine -r error' shows a time-out.";
  // The simulator has no driver, and so no time-out.
  if (liveness.state == GraphState::busy || evidence.is_simulated) return std::nullopt;
  if (liveness.job == JobSeen::none) return fmt::format("No job was running. {}", after_a_hang);
  if (liveness.job == JobSeen::changed) return fmt::format("A job began or ended while we watched. {}", after_a_hang);
  if (liveness.job != JobSeen::same || liveness.state != GraphState::stuck) return std::nullopt;
  if (evidence.snapshots.back().jobs->rivals != 0)
    return "Another context had a job in these columns too, so the hang may be that one's.";
  return "One job was running all the while, so this is the hang itself, before the driver's time-out.";
}

bool is_from_files(const Evidence& evidence) {
  return !evidence.snapshots.empty() && evidence.snapshots.back().origin != status::SnapshotOrigin::device;
}

void add_notes(BottleneckReport& report, const Evidence& evidence, const Run& run) {
  report.notes = run.measures.notes;
  if (std::optional<std::string> note = note_on_job(run.liveness, evidence)) report.notes.push_back(std::move(*note));
  if (is_from_files(evidence)) report.notes.push_back(saved_note(evidence.snapshots));
  if (evidence.disabled_but_stalled != 0) {
    report.notes.push_back(fmt::format("The file shows {} as stalled but not as enabled; they are taken to wait.",
                                       count_of(evidence.disabled_but_stalled, "core")));
  }
  if (run.measures.estimated) {
    report.notes.emplace_back("Some counts are estimates, because their events took turns on the counters.");
  }
  if (!evidence.snapshots.empty() && evidence.snapshots.back().refusal) {
    report.notes.push_back("Some registers could not be read: " + *evidence.snapshots.back().refusal);
  } else if (evidence.routes.refusal) {
    report.notes.push_back("The streams could not be followed: " + *evidence.routes.refusal);
  }
}

/// The models that give the counts; none if too little was counted, or if the graph does not work as a model does.
std::vector<GraphModel> models_of(const Run& run, const Demands& demands, const Evidence& evidence,
                                  std::vector<std::string>& notes) {
  if (evidence.snapshots.empty() || is_from_files(evidence) || evidence.routes.refusal ||
      run.liveness.state == GraphState::stuck)
    return {};
  const std::optional<Sketch> sketch = sketch_graph(run, demands, evidence.snapshots.front());
  if (!sketch) return {};
  std::vector<GraphModel> models = fit_models(*sketch);
  if (!models.empty() && sketch->lacks_dma_waits) {
    notes.emplace_back(
        "A transfer's waits for memory had no counter of their own, so a gain may be less than is said.");
  }
  return models;
}

/// Each kernel waits for the one before it.
std::vector<WaitStep> steps_round(const std::vector<StageIndex>& loop, const Dataflow& flow) {
  std::vector<WaitStep> steps;
  for (std::size_t at = loop.size(); at-- > 0;) {
    const Stage& stage = flow[loop[at]];
    steps.push_back(
        {.name = stage.name, .tile = stage.tile, .waits_for = flow[loop[(at > 0 ? at : loop.size()) - 1]].name});
  }
  return steps;
}

void take_judgement(BottleneckReport& report, const Demands& demands, const Run& run,
                    const std::vector<GraphModel>& models) {
  Judgement judgement =
      models.empty() ? judge(demands, run.measures, run.flow) : judge_by_model(models, demands, run.flow);
  report.verdict = judgement.verdict;
  report.cause = std::move(judgement.cause);
  report.summary = std::move(judgement.sentence);
  report.advice = std::move(judgement.advice);
  report.remedies = std::move(judgement.remedies);
  report.chain_is_cycle = !judgement.loop.empty();
  if (report.chain_is_cycle) {
    report.chain = steps_round(judgement.loop, run.flow);
  } else if (judgement.stage) {
    report.chain = spread_from(*judgement.stage, demands, run.flow);
  }
  if (models.empty() && report.cause && run.measures.origin == Origin::profile)
    report.notes.emplace_back("These counts allow no model of the graph, so what a change would gain is not known.");
}

bool is_blank(const ArrayMap& map) {
  return map.errors.empty() &&
         std::ranges::none_of(map.percents, [](const auto& tile) { return tile.second.has_value(); });
}

void take_waiting(BottleneckReport& report, const Liveness& liveness) {
  report.summary = waiting_sentence(liveness);
  report.chain = liveness.chain;
  report.chain_is_cycle = liveness.is_cycle;
  report.blocked = liveness.blocked;
}

void add_positions(std::vector<WaitStep>& steps, const status::ArraySnapshot& snapshot, const Dataflow& flow,
                   const Context& context) {
  for (WaitStep& step : steps) {
    const CoreProgram* program = context.program_at(step.tile);
    const status::TileState* state = snapshot.find(step.tile);
    // A step may also be a DMA channel of the core's tile.
    const std::optional<StageIndex> kernel = flow.kernel_at(step.tile);
    if (program == nullptr || state == nullptr || !state->core || !kernel || flow[*kernel].name != step.name) continue;
    step.position = program->position_of(state->core->program_counter, state->core->link_register);
  }
}

}  // namespace

BottleneckReport analyse(const Evidence& evidence, const Context& context, const ReportOptions& options) {
  const Run run = study_run(evidence, context);
  Demands demands = demands_of(run.measures, run.extent, run.flow, evidence.snapshots);
  BottleneckReport report{.complete = run.measures.complete,
                          .state = run.liveness.state,
                          .watched = run.liveness.watched,
                          .clock = context.clock,
                          .last_stamps = evidence.last_stamps};
  add_notes(report, evidence, run);
  const std::vector<GraphModel> models = models_of(run, demands, evidence, report.notes);
  if (!models.empty()) take_input_demands(demands, models);
  const bool was_measured = run.measures.origin != Origin::none && run.measures.window > Cycles{};
  if (was_measured) {
    report.window = run.measures.window + run.measures.lost;
    report.run = run.measures.run + run.measures.lost;
    report.evidence = evidence_rows(demands, run.flow, options.tiles);
  }
  if (report.state == GraphState::stuck) {
    report.verdict = Verdict::deadlock;
    report.cause = run.liveness.cause;
    take_waiting(report, run.liveness);
  } else if (is_from_files(evidence) &&
             (!was_measured || evidence.snapshots.back().origin == status::SnapshotOrigin::timeout_dump)) {
    if (!run.liveness.chain.empty()) take_waiting(report, run.liveness);
    report.summary = saved_sentence(run.liveness, evidence.snapshots);
    report.advice = saved_advice(run.liveness, evidence.snapshots, evidence.routes);
  } else if (run.liveness.may_be_slow) {
    take_waiting(report, run.liveness);
  } else {
    take_judgement(report, demands, run, models);
    const bool did_nothing =
        std::ranges::none_of(demands.stages, [](const Demand& demand) { return demand.likely > 0; });
    if (did_nothing && !run.liveness.chain.empty()) take_waiting(report, run.liveness);
  }
  if (!run.liveness.chain.empty()) {
    add_positions(report.chain, evidence.snapshots.back(), run.flow, context);
    add_positions(report.blocked, evidence.snapshots.back(), run.flow, context);
  }
  if (options.map_metric || (was_measured && report.state != GraphState::stuck)) {
    report.map = map_array(evidence, context, options);
  }
  if (report.map && !options.map_metric && is_blank(*report.map)) report.map.reset();
  if (run.measures.origin == Origin::trace) add_budgets(report, evidence, context, options);
  return report;
}

bool has_findings(const BottleneckReport& report) { return report.verdict == Verdict::deadlock || !report.complete; }

}  // namespace aieutil::diagnosis
