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

  /// Adds the figures to a report that has its mode and set-up.
  void fill(StreamReport& report) const;
  /// False if the allowance ran out, so that some PCs went uncounted.
  [[nodiscard]] bool counted_every_pc() const { return counted_every_pc_; }

 private:
  struct SlotFigures {
    std::optional<Cycles> first_begin;
    std::uint64_t samples = 0;
    std::optional<ProgramCounter> first_pc;
    std::optional<ProgramCounter> last_pc;
  };

  /// The slots whose frames need more than counting.
  [[nodiscard]] SlotMask watched() const { return unseen_ | regions_.slots() | calls_.slots() | budget_.watched(); }
  /// Returns whether counting was all that they needed.
  bool add_frames(const TimedFrames& frames);
  void add_within_range(const Burst& burst);
  /// Returns what is `watched` from then on.
  SlotMask look(std::uint64_t last_high, std::uint64_t idle, std::uint64_t count, SlotMask mask, SlotMask continued);
  void note_first_begins(const Burst& burst);
  /// The nearest cycle that a stretch within the range can end with.
  [[nodiscard]] std::uint64_t within_range(Cycles last) const;
  void pair(const Burst& burst);
  void count_pc(ProgramCounter pc, SlotMask slots, std::uint64_t count);
  void observe_until(Cycles last);
  void lose_calls();
  [[nodiscard]] EventFigures figures_of(unsigned slot, const StreamReport& report) const;
  [[nodiscard]] std::vector<HotPc> pcs_by_samples() const;

  MaskCounts by_mask_;
  BudgetKeeper budget_;
  WordCache cache_;
  std::array<SlotFigures, trace_slots> slots_;
  /// The slots that have not yet been high in this run.
  SlotMask unseen_ = 0;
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
  CallMatchers matchers_;
  Tally pcs_;
  bool counted_every_pc_ = true;
  ExecutionSummary execution_;
};

}  // namespace aieutil::trace
