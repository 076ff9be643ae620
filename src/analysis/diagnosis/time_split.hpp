#pragma once

#include "analysis/diagnosis/bottleneck.hpp"
#include "analysis/trace/trace_report.hpp"

namespace aieutil::diagnosis {

enum class TimeUse : std::uint8_t { work, outside, memory, wait, lost, rest };

constexpr auto enum_names(TimeUse /*tag*/) {
  return std::to_array<std::string_view>({"work", "outside", "memory", "wait", "lost", "rest"});
}

/// Where one core's time went, whether a trace or counters tell.
struct TimeSplit {
  struct Part {
    TimeUse use = TimeUse::work;
    std::string title;
    Cycles cycles;
    double percent = 0;
  };

  Tile tile;
  /// "(0,2) matmul".
  std::string title;
  /// The parts add up to this. None of them is empty.
  Cycles cycles;
  std::vector<Part> parts;
  /// What the parts cannot show; empty if nothing.
  std::string caveat;
};

/// The budgets of the traced cores, and the counts of the others, the busiest first. Either report may be null.
[[nodiscard]] std::vector<TimeSplit> split_time(const trace::TraceReport* trace, const BottleneckReport* verdict);

}  // namespace aieutil::diagnosis
