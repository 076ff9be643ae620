#include <algorithm>

#include "analysis/profile/derive.hpp"
#include "arch/event_meaning.hpp"

namespace aieutil::profile {
namespace {

std::uint64_t count_in_state(const ProfileEntry& entry, PortState state) {
  std::uint64_t most = 0;
  for (const EventCount& count : entry.counters) {
    if (meaning_of(count.event).port == state) most = std::max(most, count.value.value_or(0));
  }
  return most;
}

/// The graph runs at least while a port moves words, and while an output has words that are not taken. An input may
/// be stalled long after the graph has ended.
Cycles longest_port_time(const ProfileReport& report) {
  std::uint64_t longest = 0;
  for (const ProfileEntry& entry : report.tiles) {
    if (!entry.metric(Metric::throughput_mb_s) && !entry.metric(Metric::bytes)) continue;
    const bool is_output = entry.direction == Direction::output;
    longest = std::max(longest, count_in_state(entry, PortState::running) +
                                    (is_output ? count_in_state(entry, PortState::stalled) : 0));
  }
  return Cycles{longest};
}

/// A graph enables its cores together, and each ends when it has done its iterations.
std::optional<GraphRun> run_of_cores(const std::map<Tile, CoreRun>& enabled, const ProfileReport& report) {
  const auto takes_turns = [](const ProfileEntry& entry) {
    const EventCount* active = entry.find("ACTIVE");
    return active != nullptr && active->standing == Standing::estimated;
  };
  GraphRun run{.estimated = !report.context.design || std::ranges::any_of(report.tiles, takes_turns)};
  for (const auto& [tile, core] : enabled) run.cycles = std::max(run.cycles, core.enabled);
  if (run.cycles == Cycles{}) return std::nullopt;
  if (!report.context.design) return run;
  for (const DesignGraph& graph : report.context.design->graphs) {
    run.estimated |= !std::ranges::all_of(graph.cores, [&](Tile core) { return enabled.contains(core); });
  }
  return run;
}

}  // namespace

void RunFinder::add(const Sample& sample) {
  has_gap_ |= !sample.value;
  if (sample.increase.value_or(0) == 0) {
    const auto known = activities_.find({sample.entry, sample.counter});
    if (known != activities_.end()) known->second.rose_last = false;
    return;
  }
  const Cycles begin = sample.cycle - std::min(sample.elapsed, sample.cycle);
  Activity& activity =
      activities_.try_emplace({sample.entry, sample.counter}, Activity{.begin = begin, .end = begin}).first->second;
  activity.longest_pause = std::max(activity.longest_pause, begin - std::min(begin, activity.end));
  activity.end = sample.cycle;
  activity.rose_last = true;
}

std::map<Tile, CoreRun> RunFinder::core_runs(const ProfileReport& report) const {
  std::map<Tile, CoreRun> cores = report.run_timers;
  for (const auto& [key, activity] : activities_) {
    const ProfileEntry& entry = report.tiles[key.first];
    const EventCount& count = entry.counters[key.second];
    if (count.event == "ACTIVE" && count.value) cores[entry.unit.tile] = {Cycles{*count.value}, activity.rose_last};
  }
  return cores;
}

std::optional<Cycles> RunFinder::span_of_readings(const ProfileReport& report) const {
  std::optional<Activity> all;
  for (const auto& [key, one] : activities_) {
    if (!meaning_of(report.tiles[key.first].counters[key.second].event).shows_work()) continue;
    if (!all) all = one;
    *all = {.begin = std::min(all->begin, one.begin),
            .end = std::max(all->end, one.end),
            .longest_pause = std::max(all->longest_pause, one.longest_pause)};
  }
  // Two readings cannot tell when between them the words moved.
  if (!all || has_gap_ || report.window.polls < 3) return std::nullopt;
  // Quiet at either end that is no longer than a pause within the run may be just another pause.
  const Cycles window = std::max(*report.window.cycles, all->end);
  const Cycles pause = all->longest_pause + all->longest_pause;
  const Cycles begin = all->begin > pause ? all->begin : Cycles{};
  const Cycles end = window - all->end > pause ? all->end : window;
  return end - begin;
}

std::optional<GraphRun> RunFinder::conclude(const ProfileReport& report) const {
  const Cycles least = longest_port_time(report);
  if (!report.window.cycles || least == Cycles{}) return std::nullopt;
  const std::map<Tile, CoreRun> cores = core_runs(report);
  std::optional<GraphRun> run = run_of_cores(cores, report);
  // Cores that loop for ever stay enabled after the graph's work is done.
  const bool goes_on = std::ranges::any_of(cores, [](const auto& core) { return core.second.goes_on; });
  const std::optional<Cycles> span = span_of_readings(report);
  if (span && (!run || (goes_on && *span < run->cycles))) run = {.cycles = *span, .estimated = true};
  if (!run) return std::nullopt;
  if (least > run->cycles) run = {.cycles = least, .estimated = true};
  run->cycles = std::min(run->cycles, *report.window.cycles);
  return run;
}

}  // namespace aieutil::profile
