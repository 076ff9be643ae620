#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/diagnosis/bottleneck.hpp"
#include "analysis/trace/trace_report.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil::diagnosis {
namespace {

using trace::Budget;

// Shares of the part of the run that was not lost.
constexpr double limiting_waits = 1.0 / 3;
/// A core that waits before most calls is faster than its data, unless the two take turns on a single buffer.
constexpr double limiting_steady_waits = 0.1;
constexpr double notable_share = 0.05;
/// Of a core's busy time.
constexpr double limiting_memory_stalls = 0.15;
/// With fewer regions, what lies before and after them need not be idle time.
constexpr std::uint64_t regions_of_a_steady_run = 4;

constexpr std::string_view naming_advice =
    "name the trace's slots: --design with input_with_addresses.mlir from the build that was run, or --events A,B,... "
    "in the order of the design's trace set-up";
constexpr std::string_view tracing_advice =
    "trace a core in Event-Time mode with INSTR_EVENT_0, INSTR_EVENT_1, LOCK_STALL and PORT_RUNNING for its DMA "
    "channels, and call event0() and event1() in its kernels";
constexpr std::string_view port_advice =
    "trace PORT_RUNNING for each DMA channel that the core uses; --design with input_with_addresses.mlir names them";

constexpr std::string_view lowered_design_advice =
    "give --design the lowered file, input_with_addresses.mlir, which says which buffer has that channel";

struct Ruling {
  Verdict verdict = Verdict::unknown;
  std::string name;
  std::string sentence;
  std::vector<std::string> advice;
  /// The most that its remedy can take off the run.
  Cycles most_gain;
};

Cycles half_of(Cycles cycles) { return Cycles{cycles.value / 2}; }

double share_of(Cycles part, Cycles whole) { return percent_of(part, whole).value_or(0) / 100; }
Cycles busy_cycles(const Budget& budget) { return budget.region_cycles + budget.outside_cycles; }

class BudgetJudge {
 public:
  explicit BudgetJudge(const CoreBudget& core) : core_(core), budget_(core.budget) {
    for (const trace::RegionGroup& group : core.groups) regions_ += group.durations.count;
  }

  [[nodiscard]] Ruling decide() const {
    if (2 * budget_.lost_cycles.value > budget_.cycles.value) {
      return {.sentence = fmt::format("The trace of {} has lost {}.", core_.place(), of_run(budget_.lost_cycles)),
              .advice = {"trace fewer or quieter events; INSTR_VECTOR and MEMORY_STALL are the busiest"}};
    }
    if (regions_ < regions_of_a_steady_run && 2 * budget_.cycles.value < core_.traced.value) return too_short();
    if (is_held_up()) return waiting();
    if (!budget_.traces_locks && share_of(budget_.outside_cycles, seen()) >= limiting_waits) {
      return {.sentence = fmt::format("{} is in no region for {}, and may work or wait for buffers there.",
                                      core_.place(), of_run(budget_.outside_cycles)),
              .advice = {"trace LOCK_STALL too"}};
    }
    Ruling ruling = budget_.region_cycles == Cycles{}                ? unmarked()
                    : budget_.outside_cycles > budget_.region_cycles ? outside()
                                                                     : in_regions();
    ruling.most_gain =
        half_of(budget_.outside_cycles > budget_.region_cycles ? budget_.outside_cycles : longest_group());
    blame_memory(ruling);
    const std::string also = further_wait(0);
    ruling.sentence += also;
    if (!also.empty() && budget_.waits.front().buffers == 1)
      ruling.advice.push_back(buffer_advice(budget_.waits.front()));
    return ruling;
  }

  [[nodiscard]] bool is_held_up() const {
    const auto is_steady = [&](const trace::Wait& wait) {
      return wait.buffers != 1 && regions_ != 0 && 2 * wait.count >= regions_;
    };
    const bool waits_steadily = std::ranges::any_of(budget_.waits, is_steady);
    return share_of(budget_.wait_cycles(), seen()) >= (waits_steadily ? limiting_steady_waits : limiting_waits);
  }

 private:
  [[nodiscard]] Cycles seen() const { return budget_.cycles - budget_.lost_cycles; }
  [[nodiscard]] std::string of_run(Cycles part) const { return format_percent(budget_.percent(part)) + " of the run"; }
  /// Its whole regions, and its share of those that a loss cut.
  [[nodiscard]] Cycles longest_group() const {
    Cycles all;
    for (const trace::RegionGroup& group : core_.groups) all += group.durations.total;
    const double share = core_.groups.empty() ? 1 : share_of(core_.groups.front().durations.total, all);
    return Cycles{static_cast<std::uint64_t>(share * static_cast<double>(budget_.region_cycles.value))};
  }

  [[nodiscard]] std::string own_function() const {
    return core_.program ? core_.program->function : kernel_name({}, core_.tile);
  }

  [[nodiscard]] std::string further_wait(std::size_t index) const {
    if (index >= budget_.waits.size() || share_of(budget_.waits[index].cycles, seen()) < notable_share) return "";
    return fmt::format(" The core also waits for {} for {}.", budget_.waits[index].title(),
                       of_run(budget_.waits[index].cycles));
  }

  [[nodiscard]] Ruling too_short() const {
    return {.sentence =
                fmt::format("{} runs for only {} of the {} traced{}, too little to tell its pace from the "
                            "host's start and stop.",
                            core_.place(), format_count(budget_.cycles.value), count_of(core_.traced.value, "cycle"),
                            regions_ == 0 ? "" : ", in " + count_of(regions_, "region")),
            .advice = {fmt::format("give it data for {} calls or more in one run", regions_of_a_steady_run)}};
  }

  [[nodiscard]] std::string pace_sentence(const trace::Wait& wait) const {
    const bool is_input = wait.direction == Direction::input;
    const std::string peer = wait.peer ? to_string(*wait.peer) : "";
    if (!wait.pace) {
      return (wait.by_elimination ? " That is by elimination, since its port is not traced." : "") +
             (wait.peer ? fmt::format(" It {} {}.", is_input ? "comes from" : "goes to", peer) : "");
    }
    const bool slow = wait.pace == trace::Pace::slow;
    return fmt::format(" It {} {}{}: its transfers take {}{}.", is_input ? "arrives" : "leaves",
                       slow ? "slowly" : "late", wait.peer ? (is_input ? " from " : " for ") + peer : "",
                       slow ? "" : "only ", of_run(wait.transfer_cycles));
  }

  [[nodiscard]] static std::string buffer_advice(const trace::Wait& wait) {
    return fmt::format("give {} a second buffer; with one, the core and its DMA take turns", wait.name);
  }

  [[nodiscard]] static std::vector<std::string> advice_on(const trace::Wait& wait) {
    const bool is_input = wait.direction == Direction::input;
    std::vector<std::string> advice;
    if (wait.buffers == 1) advice.push_back(buffer_advice(wait));
    if (!wait.candidates.empty()) advice.emplace_back(wait.channel ? lowered_design_advice : port_advice);
    if (wait.channel && !wait.pace) {
      advice.push_back(fmt::format("trace PORT_RUNNING of {} {}, to see whether it is slow or late",
                                   is_input ? "S2MM" : "MM2S", *wait.channel));
    }
    if (wait.pace == trace::Pace::slow) {
      advice.emplace_back("move fewer bytes for each call, or spread them over two channels");
    } else if (wait.peer) {
      advice.push_back(fmt::format("trace the ports of {}, to see what holds it up there", to_string(*wait.peer)));
    } else if (wait.pace && wait.candidates.empty()) {
      advice.push_back(
          fmt::format("trace the tile that {} it too, to see what holds it up there", is_input ? "feeds" : "drains"));
    }
    return advice;
  }

  [[nodiscard]] Ruling waiting() const {
    const trace::Wait& wait = budget_.waits.front();
    const std::string sentence =
        fmt::format("{} waits for {} for {}.", core_.place(), wait.title(), of_run(wait.cycles));
    if (!wait.direction) {
      const std::string_view advice = wait.kind == trace::WaitKind::lock
                                          ? port_advice
                                          : "trace the cores or ports at the other end, to see which of them is slow";
      return {.sentence = sentence + " The trace does not show what is at the other end." + further_wait(1),
              .advice = {std::string(advice)}};
    }
    const bool is_input = wait.direction == Direction::input;
    const std::string channel = wait.channel ? fmt::format("{} {}", is_input ? "S2MM" : "MM2S", *wait.channel) : "";
    // A second buffer gains the shorter of the waits and the work, and data twice as fast gains half of the waits.
    const bool lacks_buffer = wait.buffers == 1 && wait.cycles.value < 2 * busy_cycles(budget_).value;
    return {.verdict = lacks_buffer ? Verdict::buffer
                       : is_input   ? Verdict::input
                                    : Verdict::output,
            .name = wait.name.empty() ? channel : wait.name,
            .sentence = sentence + pace_sentence(wait) + further_wait(1),
            .advice = advice_on(wait),
            .most_gain = std::min(wait.cycles, lacks_buffer ? busy_cycles(budget_) : half_of(seen()))};
  }

  /// What can run outside the regions.
  [[nodiscard]] std::string suspects() const {
    const bool is_known = core_.program && !(core_.program->calls.empty() && core_.program->links.empty());
    if (!is_known) return "the core's own code, or a kernel that marks no region";
    std::vector<std::string> kernels = core_.program->kernels();
    std::erase_if(kernels,
                  [&](const std::string& kernel) { return contains(core_.groups, kernel, &trace::RegionGroup::name); });
    const std::uint64_t rounds = core_.program->own_loop_rounds;
    return fmt::format(
        "the core's own code in {}{}, or {}", own_function(),
        rounds == 0 ? "" : fmt::format(", which has a loop of {} with no call", count_of(rounds, "round")),
        kernels.empty() ? "the part of a kernel outside its markers"
                        : fmt::format("a kernel that marks no region ({})", join(kernels, ", ")));
  }

  [[nodiscard]] Ruling outside() const {
    Ruling ruling{
        .verdict = Verdict::compute,
        .name = own_function(),
        .sentence = fmt::format("{} works outside all regions for {}{}. What can run there is {}. The regions take {}.",
                                core_.place(), of_run(budget_.outside_cycles),
                                budget_.gaps ? ", most of all in " + to_string(*budget_.gaps) : "", suspects(),
                                format_percent(budget_.percent(budget_.region_cycles))),
        .advice = {"put event0() and event1() around what runs between the regions, to see which part it is"}};
    if (core_.program && core_.program->own_loop_rounds != 0)
      ruling.advice.emplace_back("if it is that loop, call a vectorised kernel in its place");
    return ruling;
  }

  [[nodiscard]] Ruling unmarked() const {
    return {.verdict = Verdict::compute,
            .name = own_function(),
            .sentence = fmt::format("{} works for {}, and its trace shows no region. What runs is {}.", core_.place(),
                                    of_run(budget_.outside_cycles), suspects()),
            .advice = {budget_.traces_regions
                           ? "call event0() and event1() in each kernel, to see which takes the time"
                           : "trace INSTR_EVENT_0 and INSTR_EVENT_1, to see which kernel takes the time"}};
  }

  [[nodiscard]] Ruling in_regions() const {
    Ruling ruling{
        .verdict = Verdict::compute,
        .name = core_.name,
        .sentence = fmt::format("{} works in its regions for {}.", core_.place(), of_run(budget_.region_cycles))};
    if (core_.groups.empty()) return ruling;
    const trace::RegionGroup& main = core_.groups.front();
    if (!main.name.empty()) ruling.name = main.name;
    const std::string vector =
        main.vector_percent ? fmt::format(", and a vector share of {}", format_percent(main.vector_percent)) : "";
    ruling.sentence += fmt::format(
        " Most of that is {}: {} with a median of {}{}.", main.name.empty() ? "group 1" : "kernel " + main.name,
        count_of(main.durations.count, "region"), count_of(main.durations.median.value, "cycle"), vector);
    if (main.vector_percent == 0) ruling.advice.emplace_back("unless it only moves data, vectorise it");
    return ruling;
  }

  void blame_memory(Ruling& ruling) const {
    const Cycles stalls = budget_.memory_stall_cycles.value_or(Cycles{});
    if (share_of(stalls, busy_cycles(budget_)) < limiting_memory_stalls) return;
    ruling.verdict = Verdict::memory;
    ruling.sentence += fmt::format(" Memory stalls take {}.", of_run(stalls));
    ruling.advice.insert(ruling.advice.begin(), "put the buffers that are used at the same time in different banks");
  }

  const CoreBudget& core_;
  const Budget& budget_;
  std::uint64_t regions_ = 0;
};

/// Where a core's events are spread over its tile's two trace units, the one that has its lock stalls serves.
std::vector<CoreBudget> core_budgets(const trace::TraceReport& trace, const Design& design) {
  std::vector<CoreBudget> cores;
  for (const trace::StreamReport& stream : trace.streams) {
    if (!stream.budget) continue;
    if (!cores.empty() && cores.back().tile == stream.unit.tile && cores.back().design == stream.design) {
      if (cores.back().budget.traces_locks || !stream.budget->traces_locks) continue;
      cores.pop_back();
    }
    cores.push_back({.name = stream.name.empty() ? kernel_name(design, stream.unit.tile) : stream.name,
                     .tile = stream.unit.tile,
                     .design = stream.design,
                     .budget = *stream.budget,
                     .groups = stream.region_groups,
                     .program = stream.setup.core,
                     .traced = stream.cycles.value_or(Cycles{}) + stream.lost_in_range});
  }
  std::ranges::stable_sort(cores, std::greater{}, [](const CoreBudget& core) { return busy_cycles(core.budget); });
  return cores;
}

/// From the busiest core to the traced core that holds it up, and so on. Null if they wait in a circle.
const CoreBudget* end_of_waiting(const std::vector<CoreBudget>& cores) {
  std::set<const CoreBudget*> passed;
  for (const CoreBudget* core = cores.data(); passed.insert(core).second;) {
    if (!BudgetJudge(*core).is_held_up()) return core;
    const auto peer = std::ranges::find_if(cores, [&](const CoreBudget& other) {
      return other.tile == core->budget.waits.front().peer && other.design == core->design;
    });
    if (peer == cores.end()) return core;
    core = &*peer;
  }
  return nullptr;
}

/// So that every share in the report of a single core is of the same run.
void narrow_to_budget(BottleneckReport& report, const CoreBudget& core) {
  const Budget& budget = core.budget;
  report.run = budget.cycles;
  for (StageEvidence& row : report.evidence) {
    if (!row.kernel || row.stage.tile != core.tile) continue;
    const auto take = [&](Stall stall, Cycles cycles) {
      if (row.kernel->stall(stall)) row.kernel->stall(stall) = cycles;
    };
    const auto waits_of = [&](trace::WaitKind kind) {
      Cycles sum;
      for (const trace::Wait& wait : budget.waits) sum += wait.kind == kind ? wait.cycles : Cycles{};
      return sum;
    };
    const Cycles memory = budget.memory_stall_cycles.value_or(Cycles{});
    take(Stall::lock, waits_of(trace::WaitKind::lock));
    take(Stall::stream, waits_of(trace::WaitKind::stream));
    take(Stall::cascade, waits_of(trace::WaitKind::cascade));
    take(Stall::memory, memory);
    row.kernel->active = budget.cycles - budget.lost_cycles;
    if (row.kernel->any_stall) row.kernel->any_stall = budget.wait_cycles() + memory;
    row.demand = row.kernel->busy();
  }
}

/// A core's trace does not show how fast its neighbours could go, so this gives only a bound.
Remedy remedy_of(const Ruling& ruling, const Budget& budget) {
  const bool adds_buffer = ruling.verdict == Verdict::buffer;
  const double gain = 100 * share_of(ruling.most_gain, budget.cycles - budget.lost_cycles);
  return {.name = ruling.name,
          .change = adds_buffer ? Change::one_more_buffer : Change::twice_as_fast,
          .gain_percent = gain,
          .at_most = true,
          .text = fmt::format("{} {}: up to {:.0f}% shorter", ruling.name,
                              adds_buffer ? "with a second buffer" : "twice as fast", gain)};
}

void take_ruling(BottleneckReport& report, const CoreBudget& core, Ruling ruling) {
  if (report.remedies.empty() && ruling.most_gain > Cycles{}) report.remedies = {remedy_of(ruling, core.budget)};
  const StageKind kind = ruling.verdict == Verdict::input    ? StageKind::input
                         : ruling.verdict == Verdict::output ? StageKind::output
                                                             : StageKind::kernel;
  report.verdict = ruling.verdict;
  report.cause.reset();
  if (ruling.verdict != Verdict::unknown)
    report.cause = {.kind = kind, .name = std::move(ruling.name), .tile = core.tile};
  report.summary = std::move(ruling.sentence);
  report.advice = std::move(ruling.advice);
}

void judge_by_budgets(BottleneckReport& report, const std::vector<CoreBudget>& cores) {
  const CoreBudget* core = end_of_waiting(cores);
  if (core == nullptr) return;
  Ruling ruling = BudgetJudge(*core).decide();
  // Among several cores, a verdict from the graph stands; the budget only tells what in the core it is.
  const bool blames_core = ruling.verdict == Verdict::compute || ruling.verdict == Verdict::memory;
  const bool refines = blames_core && report.cause && report.cause->tile == core->tile;
  if (report.verdict != Verdict::unknown && !refines && report.evidence.size() > 1) return;
  if (!refines) report.chain.clear();
  if (!refines || ruling.name != report.cause->name) report.remedies.clear();
  take_ruling(report, *core, std::move(ruling));
}

}  // namespace

void add_budgets(BottleneckReport& report, const Evidence& evidence, const Context& context,
                 const ReportOptions& options) {
  const trace::TraceReport& trace = *evidence.trace;
  const Design design = context.design.value_or(Design{});
  report.budgets = core_budgets(trace, design);
  for (const std::string& note : trace.peak_notes)
    report.notes.push_back(to_upper(note.substr(0, 1)) + note.substr(1) + ".");
  const bool is_at_rest =
      report.state == GraphState::stuck || (report.verdict == Verdict::unknown && !report.chain.empty());
  const bool is_open = report.verdict == Verdict::unknown && !is_at_rest;
  const bool is_from_npu = !design.has_metadata || design.geometry.platform == Platform::ryzen_ai;
  if (is_open && is_from_npu && evidence.snapshots.empty())
    report.advice = {std::string(trace.slot_source ? tracing_advice : naming_advice)};
  // Metadata tells of stages that were not traced. Beside those, a lone budget only shows which side holds the core up.
  const bool shows_side = report.budgets.size() == 1 && BudgetJudge(report.budgets.front()).is_held_up() &&
                          report.budgets.front().budget.waits.front().direction;
  if (design.has_metadata ? is_open && shows_side : !is_at_rest && !report.budgets.empty()) {
    judge_by_budgets(report, report.budgets);
    if (report.budgets.size() == 1 && report.evidence.size() <= 1) {
      narrow_to_budget(report, report.budgets.front());
      if (!options.map_metric) report.map.reset();
    }
  }
  std::erase_if(report.budgets, [&](const CoreBudget& core) { return !options.tiles.admits(core.tile); });
}

}  // namespace aieutil::diagnosis
