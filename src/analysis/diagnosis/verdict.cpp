#include "analysis/diagnosis/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/lists.hpp"

namespace aieutil::diagnosis {
namespace {

/// A stage that may need this much more than the slowest one leaves the verdict open.
constexpr double doubt_margin = 1.17;
/// Bank conflicts are the verdict from this part of a kernel's busy time.
constexpr double heavy_conflicts = 0.15;
/// Without a model, a stage that needs less of the run may only be waiting for a loop, a buffer or a transfer.
constexpr double saturated = 0.85;
constexpr std::size_t most_names = 4;
/// By `Stall`.
constexpr auto awaited_things =
    std::to_array<std::string_view>({"a buffer's lock", "a memory bank", "a stream", "its cascade"});

constexpr std::string_view kernel_setting =
    "in [AIE_profile_settings], tile_based_aie_metrics = all:ACTIVE,GROUP_CORE_STALL,MEMORY_STALL";
constexpr std::string_view trace_setting =
    "trace LOCK_STALL, MEMORY_STALL, STREAM_STALL, CASCADE_STALL, INSTR_EVENT_0 and INSTR_EVENT_1 on every core; "
    "--design or --events names the slots of a trace file";
constexpr std::string_view port_setting =
    "in [AIE_profile_settings], tile_based_interface_tile_metrics = all:PORT_RUNNING_0,PORT_STALLED_0";
constexpr std::string_view record_advice = "'aieutil record -o CAPTURE' with no ini counts all of this in one pass";
constexpr std::string_view timeline_advice =
    "in [AIE_trace_settings], tile_based_aie_tile_metrics = all:all_stalls shows when each core waits, and for what";
constexpr std::string_view rotation_advice = "run more iterations, so that every count has its turn on a counter";

std::string share_text(double cycles, double run) {
  return format_percent(std::min(100.0, 100 * cycles / std::max(1.0, run)));
}

class Judge {
 public:
  Judge(const Demands& demands, const Measures& measures, const Dataflow& flow)
      : demands_(demands), ranked_(demands.stages), measures_(measures), flow_(flow) {
    std::ranges::stable_sort(ranked_, std::greater{}, &Demand::likely);
  }

  [[nodiscard]] Judgement decide() const {
    if (measures_.kernels.empty() && measures_.ports.empty())
      return open("No kernel's or port's time was measured.", {});
    const auto is_split = [](const KernelTime& kernel) { return kernel.work().has_value(); };
    const bool has_work = std::ranges::any_of(measures_.kernels, is_split);
    const bool has_port = std::ranges::any_of(ranked_, [](const Demand& demand) { return demand.port != nullptr; });
    if (!has_work && !has_port)
      return open(longest_wait() + " The events do not tell work from the other stalls.", ranked_);
    if (ranked_.empty() || top().likely <= 0)
      return open(has_work ? "No kernel did any work in the window." : "No port moved a word in the window.", ranked_);
    if (demands_.too_early) {
      return {.sentence = "The graph is still filling its pipeline, so its later stages have not shown their pace.",
              .advice = {"measure for longer, or to the end of the run"}};
    }
    const std::string busiest = fmt::format("The busiest stage measured is {}, at {} of the run",
                                            to_string(flow_[top().stage]), share_of_run(top().likely));
    if (const std::vector<Demand> doubtful = doubtful_stages(); !doubtful.empty()) {
      const bool is_itself = doubtful.size() == 1 && doubtful.front().stage == top().stage;
      return open(fmt::format("{}, but {} may need more.", busiest, is_itself ? "it" : list_of(doubtful)), doubtful);
    }
    if (demands_.unseen && *demands_.unseen > doubt_margin * top().likely)
      return open(fmt::format("{}; one that was not measured may need more. {}", busiest, longest_wait()), {});
    const double run = real(measures_.run) - demands_.idle;
    if (measures_.origin == Origin::profile && top().likely < saturated * run) {
      Judgement judgement =
          open(busiest + ", so making it faster need not help: a loop, a buffer or a transfer may limit the graph.",
               ranked_);
      // With every count taken, more of the same would tell nothing new.
      if (judgement.advice.front() == longer_run_advice) judgement.advice = {std::string(timeline_advice)};
      return judgement;
    }
    if (is_unhindered_port()) {
      return open(busiest + ", but nothing there holds its words back, and the kernels may set its pace.", ranked_);
    }
    return is_tied() ? balanced() : judge_stage(top().stage, demands_, flow_);
  }

 private:
  [[nodiscard]] const Demand& top() const { return ranked_.front(); }
  [[nodiscard]] double next_demand() const { return ranked_.size() > 1 ? ranked_[1].likely : 0; }

  [[nodiscard]] bool is_tied() const { return top().likely < clear_margin * next_demand(); }

  /// A port that moves a word whenever there is one says nothing of the kernels that were not measured.
  [[nodiscard]] bool is_unhindered_port() const {
    const auto is_unmeasured_kernel = [&](const Demand& demand) {
      return !flow_[demand.stage].is_port() && (demand.kernel == nullptr || !demand.kernel->work());
    };
    const PortTime* port = top().port;
    return port != nullptr && port->running && clear_margin * real(port->running) > top().likely &&
           std::ranges::any_of(ranked_, is_unmeasured_kernel);
  }

  /// The largest stall of any kernel, as a sentence.
  [[nodiscard]] std::string longest_wait() const {
    std::string sentence = "No stall was measured.";
    std::optional<Cycles> longest;
    for (const KernelTime& kernel : measures_.kernels) {
      for (const Stall stall : all_stalls) {
        if (kernel.stall(stall) <= longest) continue;
        longest = kernel.stall(stall);
        sentence = fmt::format("The largest stall is in {}, which waits for {} for {} of the run.", kernel.name,
                               awaited_things.at(static_cast<std::size_t>(stall)), share_of_run(real(longest)));
      }
    }
    return sentence;
  }

  [[nodiscard]] std::string share_of_run(double cycles) const { return share_text(cycles, real(measures_.run)); }

  [[nodiscard]] std::string list_of(const std::vector<Demand>& demands) const {
    return diagnosis::list_of(transformed(demands, [&](const Demand& demand) { return flow_[demand.stage].name; }));
  }

  [[nodiscard]] std::vector<Demand> doubtful_stages() const {
    std::vector<Demand> doubtful;
    for (const Demand& demand : ranked_) {
      // More time for the slowest stage changes nothing, unless it breaks a tie or may be memory stalls.
      const bool is_settled = &demand == &top() && !is_tied() && (demand.kernel == nullptr || demand.kernel->busy());
      const bool lacks_words = &demand == &top() && demand.port != nullptr && !demand.port->running;
      const double harmless = lacks_words ? clear_margin * next_demand() : doubt_margin * top().likely;
      if (!is_settled && demand.most > harmless) doubtful.push_back(demand);
    }
    return doubtful;
  }

  [[nodiscard]] Judgement open(std::string sentence, const std::vector<Demand>& doubtful) const {
    bool lacks_kernel = measures_.kernels.empty();
    bool lacks_port = lacks_kernel || demands_.unseen;
    for (const Demand& demand : doubtful) {
      const bool is_port = flow_[demand.stage].is_port();
      lacks_kernel = lacks_kernel || (!is_port && (demand.kernel == nullptr || !demand.kernel->busy()));
      lacks_port =
          lacks_port || (is_port && (demand.port == nullptr || !demand.port->stalled || !demand.port->running));
    }
    Judgement judgement{.sentence = std::move(sentence)};
    std::vector<std::string>& advice = judgement.advice;
    if (measures_.is_verdict_set) {
      advice.emplace_back(lacks_kernel || lacks_port ? rotation_advice : longer_run_advice);
      return judgement;
    }
    const bool is_trace = measures_.origin == Origin::trace;
    if (lacks_kernel || (is_trace && demands_.unseen)) advice.emplace_back(is_trace ? trace_setting : kernel_setting);
    if (lacks_port) advice.emplace_back(port_setting);
    if (!advice.empty()) advice.emplace_back(record_advice);
    if (advice.empty()) advice.emplace_back(longer_run_advice);
    return judgement;
  }

  [[nodiscard]] Judgement balanced() const {
    std::vector<Demand> tied;
    for (const Demand& demand : ranked_) {
      if (clear_margin * demand.likely > top().likely) tied.push_back(demand);
    }
    return {
        .verdict = Verdict::balanced,
        .sentence = fmt::format("No single stage limits the graph: {} need about the same time, up to {} of the run.",
                                list_of(tied), share_of_run(top().likely))};
  }

  const Demands& demands_;
  std::vector<Demand> ranked_;
  const Measures& measures_;
  const Dataflow& flow_;
};

}  // namespace

std::string cycles_text(double cycles) {
  return format_count(static_cast<std::uint64_t>(std::clamp(cycles + 0.5, 0.0, 1e19)));
}

std::string list_of(std::vector<std::string> names) {
  if (names.size() > most_names) {
    names[most_names] = fmt::format("{} more", names.size() - most_names);
    names.resize(most_names + 1);
  }
  return join_with_and(std::move(names));
}

Judgement judge_stage(StageIndex limit, const Demands& demands, const Dataflow& flow) {
  const Demand& demand = *std::ranges::find(demands.stages, limit, &Demand::stage);
  const Stage& stage = flow[limit];
  const std::string name = to_string(stage);
  const std::string need =
      fmt::format("{} cycles, {} of the run", cycles_text(demand.likely), share_text(demand.likely, demands.run));
  const auto verdict = [&](Verdict kind, const std::string& reason) {
    return Judgement{.verdict = kind,
                     .cause = stage,
                     .stage = limit,
                     .sentence = fmt::format("The graph is limited by {}.", reason)};
  };
  if (stage.kind == StageKind::input)
    return verdict(Verdict::input, fmt::format("{}, whose data takes about {}", name, need));
  if (stage.kind == StageKind::output)
    return verdict(Verdict::output,
                   fmt::format("{}, whose data takes {}{}", name, demand.is_whole ? "" : "at least ", need));
  const double conflicts = real(demand.kernel->stall(Stall::memory));
  if (conflicts < heavy_conflicts * demand.likely)
    return verdict(Verdict::compute, fmt::format("{}, which is busy for {}", name, need));
  return verdict(Verdict::memory,
                 fmt::format("memory stalls in {}, which take {} of its {}", name, cycles_text(conflicts), need));
}

Judgement judge(const Demands& demands, const Measures& measures, const Dataflow& flow) {
  return Judge(demands, measures, flow).decide();
}

}  // namespace aieutil::diagnosis
