#include "analysis/diagnosis/time_split.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

namespace aieutil::diagnosis {
namespace {

void add_part(TimeSplit& split, TimeUse use, std::string title, Cycles cycles) {
  if (cycles == Cycles{}) return;
  split.parts.push_back({.use = use, .title = std::move(title), .cycles = cycles});
  split.cycles += cycles;
}

TimeSplit split_budget(const trace::StreamReport& stream) {
  const trace::Budget& budget = *stream.budget;
  TimeSplit split{.tile = stream.unit.tile,
                  .title = to_string(stream.unit.tile) + (stream.name.empty() ? "" : " " + stream.name) +
                           (stream.design.empty() ? "" : " in " + stream.design)};
  const bool is_marked = budget.region_cycles != Cycles{};
  add_part(split, TimeUse::work, "Regions", budget.region_cycles);
  add_part(split, is_marked ? TimeUse::outside : TimeUse::work, is_marked ? "Outside all regions" : "Work",
           budget.outside_cycles);
  for (const trace::Wait& wait : budget.waits)
    add_part(split, TimeUse::wait, "Waiting for " + wait.title(), wait.cycles);
  add_part(split, TimeUse::lost, "Lost", budget.lost_cycles);
  if (!budget.traces_locks) split.caveat = "LOCK_STALL is not traced, so its waits count as work";
  return split;
}

TimeSplit split_counts(const StageEvidence& row, Cycles run) {
  const KernelTime& kernel = *row.kernel;
  TimeSplit split{.tile = row.stage.tile, .title = fmt::format("{} {}", to_string(row.stage.tile), row.stage.name)};
  add_part(split, TimeUse::work, "Work", kernel.work().value_or(Cycles{}));
  Cycles told_apart;
  for (const Stall stall : {Stall::memory, Stall::lock, Stall::stream, Stall::cascade}) {
    const Cycles cycles = kernel.stall(stall).value_or(Cycles{});
    add_part(split, stall == Stall::memory ? TimeUse::memory : TimeUse::wait,
             fmt::format("Stalled on {}", name_of(stall)), cycles);
    told_apart += cycles;
  }
  add_part(split, TimeUse::wait, "Stalled, reason not counted", minus(kernel.stalled().value_or(Cycles{}), told_apart));
  if (split.parts.empty()) return split;
  add_part(split, TimeUse::rest, kernel.work() ? "Not running" : "Not measured", minus(run, split.cycles));
  return split;
}

}  // namespace

std::vector<TimeSplit> split_time(const trace::TraceReport* trace, const BottleneckReport* verdict) {
  std::vector<TimeSplit> splits;
  std::set<Tile> counted;
  // The bars show what the verdict rests on.
  if (verdict != nullptr && verdict->budgets.empty() && verdict->run) {
    for (const StageEvidence& row : verdict->evidence) {
      if (row.kernel && !splits.emplace_back(split_counts(row, *verdict->run)).parts.empty())
        counted.insert(row.stage.tile);
    }
  }
  for (std::size_t index = 0; trace != nullptr && index < trace->streams.size(); ++index) {
    const trace::StreamReport& stream = trace->streams[index];
    if (stream.budget && !counted.contains(stream.unit.tile)) splits.push_back(split_budget(stream));
  }
  std::erase_if(splits, [](const TimeSplit& split) { return split.parts.empty(); });
  for (TimeSplit& split : splits) {
    for (TimeSplit::Part& part : split.parts) part.percent = *percent_of(part.cycles, split.cycles);
  }
  std::ranges::stable_sort(splits, std::greater{}, [](const TimeSplit& split) {
    Cycles busy;
    for (const TimeSplit::Part& part : split.parts) busy += part.use <= TimeUse::memory ? part.cycles : Cycles{};
    return busy;
  });
  return splits;
}

}  // namespace aieutil::diagnosis
