#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "capture/trace_recording.hpp"
#include "trace/decode/stream_decoder.hpp"

namespace aieutil::trace {

/// Told now and then how many of the input's bytes are done. It may be empty.
using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

/// More than twice the trace units of the largest array.
constexpr std::size_t most_streams = 2048;

/// Whether the content is trace words, as text or binary. A file of zeros or blank lines is an empty trace.
[[nodiscard]] bool looks_like_trace(const Source& source);

struct Decoded {
  /// In order of unit, without those that were skipped.
  std::vector<StreamHealth> streams;
  std::vector<BufferHealth> buffers;
};

/// Called at each unit's first packet.
using StreamFactory = std::function<StreamSetup(const Packet& first)>;

/// Streams the buffers, in order, to each unit's listener. Damage is counted and never thrown.
Decoded decode(std::span<const TraceBuffer> buffers, const StreamFactory& set_up, const Progress& progress = {});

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
