#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/diagnosis/sketch.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil::diagnosis {
namespace {

/// In percent of the run: what every model has to promise for a remedy to be listed, and what makes one the verdict.
constexpr double least_gain = 5;
constexpr double clear_gain = 10;
/// A buffer is the verdict if one more gains this part of what the best faster stage does.
constexpr double buffer_preference = 0.75;
/// The parts of the graph that are tried, in order of their share of the critical path.
constexpr std::size_t most_trials = 16;

/// A stage, or an edge if it has a `to`. Models that differ in their shared buffers still agree on this.
struct Target {
  Change change = Change::twice_as_fast;
  StageIndex stage = 0;
  std::optional<StageIndex> to;

  friend bool operator==(const Target&, const Target&) = default;
};

bool is_port(const GraphModel& model, StageIndex stage) {
  return model.stages[stage].kind == StageKind::input || model.stages[stage].kind == StageKind::output;
}

void add_buffer(GraphModel& model, ModelEdge& edge) {
  if (!edge.from_core) ++edge.from_depth;
  if (!edge.to_core) ++edge.to_depth;
  // A memory tile keeps up with the kernel beside it.
  for (const auto& [end, depth] : {std::pair(edge.from, edge.to_depth), std::pair(edge.to, edge.from_depth)}) {
    if (model.stages[end].kind == StageKind::buffer) model.stages[end].depth = std::max(model.stages[end].depth, depth);
  }
}

GraphModel changed(GraphModel model, const Target& target) {
  if (!target.to) {
    ModelStage& stage = model.stages[target.stage];
    if (target.change == Change::one_more_buffer) ++stage.depth;
    if (target.change == Change::twice_as_fast) stage.cycles /= 2;
  }
  for (ModelEdge& edge : model.edges) {
    if (!edge.exists || edge.from != target.stage || edge.to != target.to) continue;
    if (target.change == Change::one_more_buffer) {
      add_buffer(model, edge);
    } else if (edge.is_routed) {
      edge.conflicts /= 2;
      if (!is_port(model, edge.from) && !is_port(model, edge.to)) edge.words /= 2;
    }
  }
  return model;
}

/// What lies on the critical path, largest share first.
std::vector<Target> targets_on(const GraphModel& model, const CriticalPath& path) {
  std::vector<std::pair<double, Target>> shares;
  shares.reserve(model.stages.size() + model.edges.size());
  for (StageIndex stage = 0; stage < model.stages.size(); ++stage)
    shares.push_back({path.in_stage[stage], {.stage = stage}});
  for (std::size_t index = 0; index < model.edges.size(); ++index) {
    const ModelEdge& edge = model.edges[index];
    shares.push_back({path.in_transfer[index], {.stage = edge.from, .to = edge.to}});
    // What a stream or a cascade holds is not the design's to choose.
    if (edge.from_core || edge.to_core) continue;
    shares.push_back({path.for_room[index], {.change = Change::one_more_buffer, .stage = edge.from, .to = edge.to}});
    if (model.stages[edge.to].kind != StageKind::buffer) continue;
    const Target tile{.change = Change::one_more_buffer, .stage = edge.to};
    if (is_port(model, edge.from)) shares.pop_back();
    shares.emplace_back(path.for_room[index], tile);
  }
  std::ranges::stable_sort(shares, std::greater{}, [](const auto& share) { return share.first; });
  std::vector<Target> targets;
  for (const auto& [share, target] : shares) {
    if (100 * share >= least_gain && targets.size() < most_trials) add_once(targets, target);
  }
  return targets;
}

/// The feedback edge that most iterations wait for, if there is one.
std::optional<std::size_t> limiting_loop(const CriticalPath& path) {
  const auto most = std::ranges::max_element(path.round_loop);
  if (most == path.round_loop.end() || *most < 0.5) return std::nullopt;
  return static_cast<std::size_t>(most - path.round_loop.begin());
}

/// The kernels of the feedback loop that the edge `closing` closes, in the order in which they work.
std::vector<StageIndex> loop_of(const GraphModel& model, const Replay& played, std::size_t closing) {
  const auto reach = [&](StageIndex ModelEdge::*near, StageIndex ModelEdge::*far) {
    std::vector<StageIndex> reached{model.edges[closing].*far};
    for (std::size_t at = 0; at < reached.size(); ++at) {
      for (const ModelEdge& edge : model.edges) {
        if (edge.exists && edge.initial == 0 && edge.*near == reached[at]) add_once(reached, edge.*far);
      }
    }
    return reached;
  };
  std::vector<StageIndex> loop = reach(&ModelEdge::from, &ModelEdge::to);
  const std::vector<StageIndex> before = reach(&ModelEdge::to, &ModelEdge::from);
  std::erase_if(loop, [&](StageIndex stage) {
    return model.stages[stage].kind != StageKind::kernel || !contains(before, stage);
  });
  std::ranges::stable_sort(loop, {}, [&](StageIndex stage) { return played.counts[stage].end; });
  return loop;
}

struct Trial {
  Target target;
  Remedy remedy;
};

class ModelJudge {
 public:
  ModelJudge(std::span<const GraphModel> models, const Demands& demands, const Dataflow& flow)
      : models_(models), demands_(demands), flow_(flow), played_(replay(models.front(), WithPath::yes).value()) {
    for (const GraphModel& model : models) runs_.push_back(replay(model).value().run);
    for (const Target& target : targets_on(models.front(), played_.path)) try_change(target);
    std::ranges::stable_sort(trials_, std::greater{}, [](const Trial& trial) { return trial.remedy.gain_percent; });
  }

  [[nodiscard]] Judgement decide() const {
    Judgement judgement = trials_.empty() || trials_.front().remedy.gain_percent < clear_gain ? undecided() : limited();
    for (const Trial& trial : trials_) judgement.remedies.push_back(trial.remedy);
    return judgement;
  }

 private:
  [[nodiscard]] Stage stage_of(const Target& target) const {
    if (!target.to) return flow_[target.stage];
    return {.kind = StageKind::buffer,
            .name = flow_[target.stage].name + " -> " + flow_[*target.to].name,
            .tile = flow_[flow_[*target.to].is_port() ? target.stage : *target.to].tile};
  }

  [[nodiscard]] std::string place_of(const Target& target) const {
    if (!target.to) return "in " + flow_[target.stage].name;
    return fmt::format("between {} and {}", flow_[target.stage].name, flow_[*target.to].name);
  }

  [[nodiscard]] std::string subject_of(const Target& target) const {
    if (target.change == Change::one_more_buffer) return "the buffers " + place_of(target);
    if (!target.to) return flow_[target.stage].name;
    return fmt::format("the transfer from {} to {}", flow_[target.stage].name, flow_[*target.to].name);
  }

  [[nodiscard]] unsigned depth_of(const Target& target) const {
    for (const ModelEdge& edge : models_.front().edges) {
      if (edge.exists && edge.from == target.stage && edge.to == target.to)
        return flow_[edge.to].kind == StageKind::kernel ? edge.to_depth : edge.from_depth;
    }
    return models_.front().stages[target.stage].depth;
  }

  [[nodiscard]] std::string change_text(const Target& target) const {
    if (target.change == Change::twice_as_fast) return subject_of(target) + " twice as fast";
    return (depth_of(target) == 1 ? "a second buffer " : "one more buffer ") + place_of(target);
  }

  /// ", then clip limits", if one other stage or a loop does.
  [[nodiscard]] std::string next_limit(const Target& made, const CriticalPath& path) const {
    if (limiting_loop(path)) return limiting_loop(played_.path) ? "" : ", then a feedback loop limits";
    const auto most = std::ranges::max_element(path.in_stage);
    const auto stage = static_cast<StageIndex>(most - path.in_stage.begin());
    return *most < 0.6 || made == Target{.stage = stage} ? "" : fmt::format(", then {} limits", flow_[stage].name);
  }

  void try_change(const Target& target) {
    const std::optional<Replay> after = replay(changed(models_.front(), target), WithPath::yes);
    if (!after) return;
    const double gain = 100 * (1 - after->run / runs_.front());
    if (gain < least_gain) return;
    for (std::size_t at = 1; at < models_.size(); ++at) {
      const std::optional<Replay> rival = replay(changed(models_[at], target));
      if (rival && 100 * (1 - rival->run / runs_[at]) >= least_gain - 1) continue;
      if (gain >= clear_gain) disputed_.push_back(subject_of(target));
      return;
    }
    trials_.push_back({.target = target,
                       .remedy = {.name = stage_of(target).name,
                                  .change = target.change,
                                  .gain_percent = std::round(10 * gain) / 10,
                                  .text = fmt::format("{}: {:.0f}% shorter{}", change_text(target), gain,
                                                      next_limit(target, after->path))}});
  }

  [[nodiscard]] Judgement undecided() const {
    if (!disputed_.empty()) {
      return {.sentence =
                  fmt::format("The counts fit several graphs: {} may limit the run, or may not.", list_of(disputed_)),
              .advice = {std::string(longer_run_advice)}};
    }
    std::vector<std::string> busiest;
    const double most = std::ranges::max(demands_.stages, {}, &Demand::likely).likely;
    for (const Demand& demand : demands_.stages) {
      if (clear_margin * demand.likely > most) busiest.push_back(flow_[demand.stage].name);
    }
    const std::string tie =
        busiest.size() < 2 ? "" : fmt::format(" {} need about the same time, and", list_of(busiest));
    return {.verdict = Verdict::balanced,
            .sentence = fmt::format("No single stage limits the graph:{} no one change makes the run {}% shorter.", tie,
                                    clear_gain)};
  }

  [[nodiscard]] Judgement verdict_on(const Trial& trial, Verdict verdict, const std::string& reason) const {
    return {.verdict = verdict,
            .cause = stage_of(trial.target),
            .stage = trial.target.to ? std::nullopt : std::optional(trial.target.stage),
            .sentence = fmt::format("The graph is limited by {}.", reason)};
  }

  [[nodiscard]] Judgement limited() const {
    const Trial& best = trials_.front();
    const Target& target = best.target;
    const auto buffer =
        std::ranges::find(trials_, Change::one_more_buffer, [](const Trial& trial) { return trial.target.change; });
    if (buffer != trials_.end() &&
        buffer->remedy.gain_percent >= std::max(clear_gain, buffer_preference * best.remedy.gain_percent)) {
      const unsigned depth = depth_of(buffer->target);
      return verdict_on(*buffer, Verdict::buffer,
                        depth == 1
                            ? fmt::format("the one buffer {}, which makes its writer and its reader take turns",
                                          place_of(buffer->target))
                            : fmt::format("the {} buffers {}, which are too few", depth, place_of(buffer->target)));
    }
    if (std::optional<Judgement> loop = loop_verdict(best)) return *loop;
    if (target.to) return verdict_on(best, Verdict::transfer, subject_of(target) + transfer_time(target));
    return judge_stage(target.stage, demands_, flow_);
  }

  [[nodiscard]] std::optional<Judgement> loop_verdict(const Trial& best) const {
    const std::optional<std::size_t> closing = limiting_loop(played_.path);
    if (!closing) return std::nullopt;
    const GraphModel& model = models_.front();
    const std::vector<StageIndex> loop = loop_of(model, played_, *closing);
    if (!contains(loop, best.target.stage)) return std::nullopt;
    const std::string names = join_each(loop, ", ", [&](StageIndex stage) { return flow_[stage].name; });
    Judgement judgement = verdict_on(best, Verdict::loop,
                                     fmt::format("the feedback loop {}, which has room for {} at a time", names,
                                                 count_of(model.edges[*closing].initial, "iteration")));
    judgement.loop = loop;
    return judgement;
  }

  [[nodiscard]] std::string transfer_time(const Target& target) const {
    const GraphModel& model = models_.front();
    const auto edge = std::ranges::find_if(model.edges, [&](const ModelEdge& candidate) {
      return candidate.exists && candidate.is_routed && candidate.from == target.stage && candidate.to == target.to;
    });
    if (edge->conflicts < edge->words) return ", which moves one word in a cycle at best";
    return fmt::format(", whose channels seem to wait about {} cycles for memory each time",
                       cycles_text(edge->conflicts));
  }

  std::span<const GraphModel> models_;
  const Demands& demands_;
  const Dataflow& flow_;
  /// Of the closest model.
  Replay played_;
  /// By model.
  std::vector<double> runs_;
  std::vector<Trial> trials_;
  /// What helps much in the closest model, and hardly in another.
  std::vector<std::string> disputed_;
};

}  // namespace

Judgement judge_by_model(std::span<const GraphModel> models, const Demands& demands, const Dataflow& flow) {
  return ModelJudge(models, demands, flow).decide();
}

void take_input_demands(Demands& demands, std::span<const GraphModel> models) {
  for (Demand& demand : demands.stages) {
    if (models.front().stages[demand.stage].kind != StageKind::input || demand.port == nullptr) continue;
    const auto pace = [&](const GraphModel& model) { return model.stages[demand.stage].cycles; };
    const auto [fastest, slowest] = std::ranges::minmax_element(models, {}, pace);
    demand.likely = pace(models.front()) * real(demand.port->running);
    demand.is_whole = demand.port->running && pace(*slowest) <= clear_margin * pace(*fastest);
  }
}

}  // namespace aieutil::diagnosis
