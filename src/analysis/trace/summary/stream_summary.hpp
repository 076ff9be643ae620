#pragma once

#include <array>
#include <optional>

#include "analysis/trace/summary/budget_keeper.hpp"
#include "analysis/trace/summary/call_matcher.hpp"
#include "analysis/trace/summary/pairer.hpp"
#include "analysis/trace/summary/slot_counts.hpp"

namespace aieutil::trace {

/// Where a unit's calls go. Both are null for a unit that does not trace calls.
struct CallMatchers {
  /// The unit's own.
  CallMatcher* times = nullptr;
  /// For a core, that of its memory module.
  CallMatcher* sites = nullptr;
};

/// Adds up one stream as it is decoded.
class StreamSummary final : public StreamListener {
 public:
  /// `setup` must outlive the summary.
  StreamSummary(const UnitSetup& setup, Module module, std::optional<CycleRange> range, CallMatchers matchers,
                Allowance& memory);

  void run_begins(const RunStart& start) override;
  void timed(const TimedFrames& frames) override;
  void sampled(std::span<const PcSamples> samples) override;
  void executed(std::span<const ExecutionStep> steps) override;
  void gap(const Gap& gap) override;
  void run_ends(Cycles last, bool stopped) override;

  /// Adds the figures to a report that has its mode and set-up. `hottest_pcs` gets every PC.
  void fill(StreamReport& report);
  /// False if the allowance ran out, so that some PCs went uncounted.
  [[nodiscard]] bool counted_every_pc() const { return counted_every_pc_; }

 private:
  struct SlotFigures {
    std::uint64_t samples = 0;
    ProgramCounter first_pc;
    ProgramCounter last_pc;
  };

  /// For a burst that is not wholly within the range.
  void add_across_range(const Burst& burst);
  /// The nearest cycle that a stretch within the range can end with.
  [[nodiscard]] std::uint64_t within_range(Cycles last) const;
  void pair(const Burst& burst);
  void add_across_range(const TimedFrames& frames, std::size_t part);
  void count_pc(ProgramCounter pc, SlotMask slots, std::uint64_t count);
  void observe_until(Cycles last);
  void lose_calls();
  [[nodiscard]] EventFigures figures_of(unsigned slot, const StreamReport& report) const;
  [[nodiscard]] std::vector<HotPc> pcs_by_samples() const;

  SlotCounts counts_;
  BudgetKeeper budget_;
  std::array<SlotFigures, trace_slots> slots_;
  CycleRange range_;
  TraceMode mode_ = TraceMode::event_time;
  Cycles last_event_;
  Cycles observed_from_;
  Cycles observed_;
  Cycles lost_;
  /// For markers that are no core's. Those of a core are paired by its budget.
  Pairer regions_;
  Distribution region_lengths_;
  Pairer calls_;
  SlotMask paired_slots_;
  Watch watch_;
  CallMatchers matchers_;
  Tally pcs_;
  bool counted_every_pc_ = true;
  ExecutionSummary execution_;
};

}  // namespace aieutil::trace
