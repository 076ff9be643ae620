#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/trace/budget.hpp"
#include "formats/trace/decoder.hpp"
#include "model/context.hpp"
#include "model/finding.hpp"
#include "model/report_options.hpp"
#include "model/trace_recording.hpp"

namespace aieutil::trace {

/// What a slot is called.
struct SlotName {
  /// As in the event tables, as `--events` gave it, or "slot3".
  std::string name;
  /// The module whose event it is, which differs from the stream's for a broadcast. Nothing if unknown.
  std::optional<Module> source;
  /// The port or channel that it watches.
  std::optional<std::string> label;
  bool configured = false;
  bool keep_alive = false;
};

/// What is known of a unit apart from its packets.
struct UnitSetup {
  std::array<SlotName, trace_slots> slots;
  /// Nothing unless a device or a design told how the unit was set up.
  std::optional<TraceMode> mode;
  std::optional<std::uint8_t> packet_id;
  std::optional<std::string> metric_set;
  bool timer_resets_at_start = false;
  std::optional<std::int64_t> timer_offset;
  std::optional<std::uint8_t> final_state;
  /// The program of the tile's core, in the array's columns.
  std::optional<CoreDesign> core;
};

/// One slot's figures. Counts are summed over runs, and cycles count from a run's Start.
struct EventFigures : SlotName {
  std::uint8_t slot = 0;
  // Event-Time.
  std::uint64_t intervals = 0;
  Cycles cycles_high;
  std::optional<Cycles> first_begin;
  std::optional<Cycles> last_end;
  // Event-PC.
  std::uint64_t samples = 0;
  std::optional<ProgramCounter> first_pc;
  std::optional<ProgramCounter> last_pc;
};

/// From each INSTR_EVENT_0 to the INSTR_EVENT_1 that follows it.
struct Regions {
  Durations durations;
  std::uint64_t unpaired_begins = 0;
  std::uint64_t unpaired_ends = 0;
};

struct CallSite {
  ProgramCounter call;
  ProgramCounter exit;

  friend constexpr auto operator<=>(const CallSite&, const CallSite&) = default;
};

/// From INSTR_CALL to its INSTR_RETURN, with all that the function calls in turn.
struct FunctionTimes {
  /// Nothing for the calls that no Event-PC sample could be matched to.
  std::optional<CallSite> site;
  Durations durations;
};

/// All the calls of one function, from wherever they came.
struct FunctionCalls {
  std::string function;
  Durations durations;
};

struct FunctionSamples {
  /// Empty for the PCs that are in none.
  std::string function;
  std::uint64_t samples = 0;
};

/// What the core's ELF file adds to a stream.
struct StreamCode {
  std::string source;
  /// Of the PCs that the stream's report shows, but for those in no function.
  std::map<ProgramCounter, CodePlace> places;
  /// Every sampled PC or target of a jump, added up by function. The most first.
  std::vector<FunctionSamples> profile;
  /// Of all of those.
  std::uint64_t samples = 0;
  /// Longest total first.
  std::vector<FunctionCalls> calls;

  [[nodiscard]] std::optional<CodePlace> place_of(std::optional<ProgramCounter> pc) const;
  [[nodiscard]] double percent(const FunctionSamples& part) const;
};

struct HotPc {
  ProgramCounter pc;
  std::uint64_t samples = 0;
  /// The slots that were ever high there.
  SlotMask slots = 0;
};

struct ExecutionSummary {
  static constexpr std::size_t most_steps_kept = 256;

  std::optional<ProgramCounter> start_pc;
  std::uint64_t jumps = 0;
  std::uint64_t branches_taken = 0;
  std::uint64_t branches_not_taken = 0;
  std::uint64_t loops = 0;
  /// The first steps after the start.
  std::vector<ExecutionStep> steps;

  [[nodiscard]] std::uint64_t step_count() const { return jumps + branches_taken + branches_not_taken + loops; }
};

/// "0x170", "E", "N", "loop(16)".
[[nodiscard]] std::string to_string(ExecutionStep step);

struct StreamReport {
  static constexpr std::size_t hottest_pcs_kept = 32;

  Unit unit;
  TraceMode mode = TraceMode::event_time;
  /// The kernel or buffer on the tile; empty if unknown.
  std::string name;
  /// Which design it comes from, where several share the buffer; otherwise empty.
  std::string design;
  /// Nothing of this stream was lost.
  bool complete = true;
  /// The cycles that the figures cover: without lost stretches, and within `--cycles`. Event-Time only.
  std::optional<Cycles> cycles;
  /// The lost stretches of known length within `--cycles`. With `cycles`, they make up the run.
  Cycles lost_in_range;
  /// In slot order: those that are configured or that fired, without keep-alive counters.
  std::vector<EventFigures> events;
  /// Nothing unless both markers are traced.
  std::optional<Regions> regions;
  /// A core's whole regions, kernel by kernel. Longest total first.
  std::vector<RegionGroup> region_groups;
  /// Nothing unless the stream times a core's markers or its lock stalls, and the core did something.
  std::optional<Budget> budget;
  /// Longest total first.
  std::vector<FunctionTimes> functions;
  /// The most sampled first: Event-PC samples, or the targets of jumps in execution mode.
  std::vector<HotPc> hottest_pcs;
  /// How many different ones there were.
  std::size_t distinct_pcs = 0;
  std::optional<ExecutionSummary> execution;
  /// Nothing unless the stream has PCs and the core's ELF file is known.
  std::optional<StreamCode> code;
  StreamHealth health;
  UnitSetup setup;

  /// "(10,3) core fir".
  [[nodiscard]] std::string title() const;
  /// Nothing if there were overruns and none could be measured.
  [[nodiscard]] std::optional<Cycles> lost_cycles() const;
  /// Of `cycles`.
  [[nodiscard]] std::optional<double> percent_high(const EventFigures& event) const;
};

struct BufferReport {
  std::string name;
  std::uint64_t bytes = 0;
  std::uint64_t packets = 0;
  /// The words that were decoded, which are only a part of the user's file where designs share it.
  TraceBuffer source;
};

struct TraceReport {
  std::optional<Clock> clock;
  /// Nothing was lost.
  bool complete = true;
  std::vector<Finding> findings;
  /// What else the reader should know: assumptions, and options that had no effect.
  std::vector<std::string> notes;
  std::vector<BufferReport> buffers;
  /// Where the slot names came from; nothing if there are none.
  std::optional<std::string> slot_source;
  /// The same for people. A design that fits the trace may still be of another build.
  [[nodiscard]] std::optional<std::string> slot_origin() const {
    return slot_source && column_shift ? *slot_source + " (unproven: a trace does not name its build)" : slot_source;
  }
  /// The array column of a design's column 0, if a design's units were found in the trace.
  std::optional<ArrayColumn> column_shift;
  std::optional<CycleRange> range;
  /// The peak behind each `peak_percent` and where it comes from, or why there is none.
  std::vector<std::string> peak_notes;
  /// In order of unit.
  std::vector<StreamReport> streams;
};

/// Hears the streams too as they are decoded.
class StreamObserver {
 public:
  virtual ~StreamObserver() = default;
  /// Called once for each stream of the report. `setup` is valid only during the call.
  [[nodiscard]] virtual StreamListener& listener_for(Unit unit, const UnitSetup& setup) = 0;
};

/// Decodes the recording in bounded memory. Damage makes findings, not errors.
[[nodiscard]] TraceReport analyse(const TraceRecording& recording, const Context& context, const ReportOptions& options,
                                  const Progress& progress = {}, StreamObserver* observer = nullptr);

[[nodiscard]] bool selects_nothing(const TraceReport& report);
[[nodiscard]] inline bool has_findings(const TraceReport& report) { return !report.complete; }

}  // namespace aieutil::trace
