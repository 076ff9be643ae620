#pragma once

#include <algorithm>

#include "analysis/timeline/timeline.hpp"
#include "analysis/trace/summary/pairer.hpp"

namespace aieutil::trace {

/// Small enough that sums of ticks do not overflow, whatever a damaged trace or capture claims.
constexpr std::int64_t farthest_tick = std::int64_t{1} << 60;

[[nodiscard]] inline timeline::Tick lane_ticks(Cycles cycles) {
  return timeline::Tick{static_cast<std::int64_t>(std::min<std::uint64_t>(cycles.value, farthest_tick))};
}

/// Where one stream is drawn.
struct Lane {
  const UnitSetup* setup = nullptr;
  timeline::GroupId group;
  SlotMask drawn_slots = 0;
  /// A row for each slot, and then these.
  static constexpr unsigned region_row = trace_slots;
  static constexpr unsigned call_row = trace_slots + 1;
  std::array<timeline::TrackId, call_row + 1> tracks;
  bool draws_regions = false;
  bool draws_calls = false;
  static constexpr std::string_view lost_name = "lost";
  std::optional<timeline::TrackId> lost;
  /// Where its first run begins.
  timeline::Tick first;
  /// Its Start frames hold the time before a reset, so each run starts at 0 on its timer.
  bool starts_at_zero = false;

  [[nodiscard]] timeline::Tick on_reference_timer(Cycles start_timer) const {
    const std::int64_t offset = std::clamp(setup->timer_offset.value_or(0), -farthest_tick, farthest_tick);
    return lane_ticks(starts_at_zero ? Cycles{} : start_timer) - timeline::Tick{offset};
  }
};

/// Places one stream's runs and losses on the timeline, and turns its bursts into intervals.
class LaneListener : public StreamListener {
 public:
  /// The lane must outlive this.
  LaneListener(const Lane& lane, CycleRange range);

  void gap(const Gap& gap) override;
  void run_ends(Cycles last, bool stopped) override;
  /// Due after the last run.
  virtual void finish() { mark_unseen_until(timeline::end_of_time); }

 protected:
  [[nodiscard]] timeline::Tick at(Cycles cycle) const { return origin_ + lane_ticks(cycle); }
  [[nodiscard]] SlotMask paired_slots() const { return regions_.slots() | calls_.slots(); }
  /// For a run whose cycle 0 its timer puts there, or that has no timer.
  void begin_run(std::optional<timeline::Tick> by_timer);
  /// Ends those that are open, after `last_high_`.
  void end_intervals();

  // In these two, `draw_quickly` does what `draw` does, without a virtual call.

  /// Begins and ends the slots' intervals. The burst's count is not 0.
  template <typename Draw>
  [[gnu::always_inline]] void follow_slots(const Burst& burst, Draw draw_quickly) {
    for_each_slot(
        open_ & ~burst.continued, [&](unsigned slot) __attribute__((always_inline)) {
          draw_quickly(slot, begins_[slot], last_high_ + 1);
        });
    const SlotMask high = burst.mask & drawn_;
    // Each repeat of an event that has idle cycles is a pulse of its own. The last may yet be continued.
    const bool pulses = burst.idle != 0 && burst.count > 1;
    if (pulses && high != 0) [[unlikely]]
      draw_pulses(high, burst.first_high(), burst.last_high(), burst.period());
    const std::uint64_t begin = pulses ? burst.last_high() : burst.first_high();
    for_each_slot(high & ~(open_ & burst.continued), [&](unsigned slot) { begins_[slot] = begin; });
    open_ = high;
  }

  /// Draws the regions and calls that the burst ends.
  template <typename Draw>
  [[gnu::always_inline]] void pair(const Burst& burst, Draw draw_quickly) {
    const auto draw_on = [&](unsigned row) {
      return [&, row ](const PairedSpans& spans) __attribute__((always_inline)) {
        if (spans.count != 1) return draw_spans(row, PairedSpans(spans));
        if (spans.count_within(range_) != 0) draw_quickly(row, spans.begin.value, (spans.begin + spans.length).value);
      };
    };
    regions_.add(burst, draw_on(Lane::region_row));
    calls_.add(burst, draw_on(Lane::call_row));
  }

  const Lane& lane_;
  CycleRange range_;
  /// Where the present run's cycle 0 is.
  timeline::Tick origin_;
  /// The slots whose intervals are wanted, and those of them that were high in the cycle `last_high_`.
  SlotMask drawn_;
  SlotMask open_ = 0;
  /// One more than there are slots, for writes that must do no harm.
  std::array<std::uint64_t, trace_slots + 1> begins_{};
  std::uint64_t last_high_ = 0;

 private:
  /// From the cycle `begin` up to `end`, of which some or all may lie outside the range.
  virtual void draw(unsigned row, std::uint64_t begin, std::uint64_t end) = 0;
  /// For all but intervals.
  virtual timeline::Sink& sink() = 0;

  /// One cycle every `period`, up to but not including `end`.
  void draw_pulses(SlotMask slots, std::uint64_t first, std::uint64_t end, std::uint64_t period);
  void draw_spans(unsigned row, const PairedSpans& all);
  void break_off(bool ends_intervals);
  /// A loss whose length is not known.
  void mark(Cycles cycle, std::string_view what);
  void mark_unseen_until(timeline::Tick end);

  Pairer regions_;
  Pairer calls_;
  /// The earliest that the next run's cycle 0 can be.
  timeline::Tick free_from_;
  timeline::Tick unseen_from_;
};

}  // namespace aieutil::trace
