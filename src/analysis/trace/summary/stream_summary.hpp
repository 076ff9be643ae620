#pragma once

#include <array>
#include <optional>

#include "analysis/trace/summary/call_matcher.hpp"
#include "analysis/trace/summary/pairer.hpp"
#include "analysis/trace/summary/word_cache.hpp"

namespace aieutil::trace {

/// What the streams of one analysis share. Caches have their own part, so that speed never costs exactness.
struct SummaryMemory {
  Allowance figures{8 << 20};
  Allowance caches{5 << 20};
  Allowance groups{4 << 20};
};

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
                SummaryMemory& memory);

  void run_begins(const RunStart& start) override;
  void timed(const TimedFrames& frames) override;
  std::size_t take_words(std::span<const std::uint32_t> words, FrameState& state) override;
  void sampled(const PcSamples& samples) override;
  void executed(ExecutionStep step) override;
  void gap(const Gap& gap) override;
  void run_ends(Cycles last, bool stopped) override;

  /// Adds the figures to a report that has its mode and set-up. `hottest_pcs` gets every PC.
  void fill(StreamReport& report);
  /// False if the allowance ran out, so that some PCs went uncounted.
  [[nodiscard]] bool counted_every_pc() const { return counted_every_pc_; }

 private:
  struct SlotFigures {
    std::uint64_t samples = 0;
    std::optional<ProgramCounter> first_pc;
    std::optional<ProgramCounter> last_pc;
  };

  /// The slots whose frames need more than counting.
  [[nodiscard]] SlotMask watched() const { return paired_slots_ | budget_.watched(); }
  [[nodiscard]] bool is_within_range(std::uint64_t cycle) const {
    return range_.begin.value <= cycle && cycle < range_.end.value;
  }
  /// Returns whether counting was all that they needed.
  bool add_frames(TimedFrames frames);
  /// Why `count_frames` stopped at a burst.
  enum class Stop : std::uint8_t { none, needs_look, leaves_range };
  /// Counts frames until the batch is full or `last` needs more. It calls nothing, so that its sums stay in registers.
  template <bool has_range>
  Stop count_frames(TimedFrames& frames, Burst& last);
  /// Passes over the frames before or after the range.
  Stop skip_frames(TimedFrames& frames, Burst& last) const;
  /// For a burst that is not wholly within the range.
  void add_across_range(const Burst& burst);
  /// The nearest cycle that a stretch within the range can end with.
  [[nodiscard]] std::uint64_t within_range(Cycles last) const;
  void pair(const Burst& burst);
  void count_pc(ProgramCounter pc, SlotMask slots, std::uint64_t count);
  void observe_until(Cycles last);
  void lose_calls();
  [[nodiscard]] EventFigures figures_of(unsigned slot, const StreamReport& report) const;
  [[nodiscard]] std::vector<HotPc> pcs_by_samples() const;

  SlotCounts counts_;
  BudgetKeeper budget_;
  WordCache cache_;
  std::array<SlotFigures, trace_slots> slots_;
  bool has_range_;
  CycleRange range_;
  TraceMode mode_ = TraceMode::event_time;
  Cycles last_event_;
  Cycles observed_from_;
  Cycles observed_;
  Cycles lost_;
  Pairer regions_;
  Distribution region_lengths_;
  Pairer calls_;
  SlotMask paired_slots_;
  CallMatchers matchers_;
  Tally pcs_;
  bool counted_every_pc_ = true;
  ExecutionSummary execution_;
};

}  // namespace aieutil::trace
