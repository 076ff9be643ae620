#pragma once

#include <bit>

#include "analysis/timeline/timeline.hpp"
#include "analysis/trace/summary/pairer.hpp"

namespace aieutil::trace {

/// Small enough that sums of ticks do not overflow, whatever a damaged trace or capture claims.
[[nodiscard]] timeline::Tick lane_ticks(Cycles cycles);

/// Where one stream is drawn.
struct Lane {
  const StreamReport* stream = nullptr;
  timeline::GroupId group;
  SlotMask drawn_slots = 0;
  /// One more than there are slots, for the `lowest_slot` of none.
  std::array<timeline::TrackId, trace_slots + 1> slot_tracks;
  std::optional<timeline::TrackId> regions;
  std::optional<timeline::TrackId> functions;
  std::optional<timeline::TrackId> lost;
  /// Where its first run begins.
  timeline::Tick first;
  /// Its Start frames hold the time before a reset, so each run starts at 0 on its timer.
  bool starts_at_zero = false;

  [[nodiscard]] timeline::Tick on_reference_timer(Cycles start_timer) const;
};

/// Places one stream's runs and losses on the timeline, and turns its bursts into intervals.
class LaneListener : public StreamListener {
 public:
  /// The lane must outlive this.
  LaneListener(const Lane& lane, CycleRange range);

  void run_begins(const RunStart& start) override;
  void gap(const Gap& gap) override;
  void run_ends(Cycles last, bool stopped) override;
  /// Due after the last run.
  virtual void finish() { mark_unseen_until(timeline::end_of_time); }

 protected:
  [[nodiscard]] static std::size_t lowest_slot(SlotMask slots) {
    return static_cast<std::size_t>(std::countr_zero(slots | 1U << trace_slots));
  }
  [[nodiscard]] timeline::Tick at(Cycles cycle) const { return origin_ + lane_ticks(cycle); }
  [[nodiscard]] SlotMask paired_slots() const { return regions_.slots() | calls_.slots(); }
  void add_burst(const Burst& burst);
  void end_intervals(SlotMask slots);

  const Lane& lane_;
  CycleRange range_;
  /// Where the present run's cycle 0 is.
  timeline::Tick origin_;
  /// The slots whose intervals are wanted, and those of them that were high in the cycle `last_high_`.
  SlotMask drawn_;
  SlotMask open_ = 0;
  std::array<std::uint64_t, trace_slots + 1> begins_{};
  std::uint64_t last_high_ = 0;

 private:
  /// `slot` is 0 for a region or a call.
  virtual void draw(const timeline::Interval& interval, SlotMask slot) = 0;
  /// For all but intervals.
  virtual timeline::Sink& sink() = 0;

  void add_interval(timeline::TrackId track, SlotMask slot, std::uint64_t begin, std::uint64_t end);
  void begin_intervals(SlotMask slots, std::uint64_t cycle);
  void pair(const Burst& burst);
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
