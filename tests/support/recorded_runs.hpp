#pragma once

#include <map>
#include <vector>

#include "formats/trace/decoder.hpp"

namespace aieutil::trace {

/// The slots in `mask`, and no others, were high from `begin` up to but not including `end`.
struct SlotRecord {
  std::uint8_t mask = 0;
  Cycles begin;
  Cycles end;

  friend bool operator==(const SlotRecord&, const SlotRecord&) = default;
};

/// All that one run holds. Its Start frame is cycle 0, and an event in the very next cycle is at 1.
struct RecordedRun {
  RunStart start;
  /// Event-Time. Records that touch have different masks.
  std::vector<SlotRecord> records;
  std::vector<PcSamples> samples;
  std::vector<ExecutionStep> steps;
  std::vector<Gap> gaps;
  Cycles last_cycle;
  bool stopped = false;
};

/// The plain way to read a small trace: everything is held in memory.
[[nodiscard]] std::map<Unit, std::vector<RecordedRun>> read_runs(const TraceRecording& recording);

}  // namespace aieutil::trace
