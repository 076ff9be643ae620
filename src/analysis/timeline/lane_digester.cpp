#include "analysis/timeline/lane_digester.hpp"

namespace aieutil::trace {

LaneDigester::LaneDigester(const Lane& lane, CycleRange range, timeline::Digest& digest)
    : LaneListener(lane, range), digest_(digest) {
  for (SlotMask slots = drawn_; slots != 0; slots &= slots - 1) {
    timeline::Load& load = digest.load(lane.slot_tracks[lowest_slot(slots)]);
    load.expect(static_cast<std::uint64_t>(lane_ticks(*lane.stream->cycles + lane.stream->lost_in_range).value));
    step_length_ = load.step();
  }
}

void LaneDigester::run_begins(const RunStart& start) {
  LaneListener::run_begins(start);
  step_end_ = 0;
}

void LaneDigester::timed(const TimedFrames& frames) {
  // A Sync moves time on without a frame.
  if (frames.cycle() != last_high_) end_intervals(std::exchange(open_, 0));
  frames.for_each([this, paired = paired_slots(), end = step_end_, drawn = drawn_, open = open_](const Burst& burst) mutable {
    const SlotMask begin_or_end = (burst.mask | open) & ~burst.continued & drawn;
    if ((begin_or_end | (burst.mask & paired)) != 0 || burst.last_high() >= end) [[unlikely]] {
      look(burst.after, burst.idle, burst.count, burst.mask, burst.continued);
      end = step_end_;
      drawn = drawn_;
      open = open_;
    } else {
      counts_[burst.mask] += burst.count;
    }
  });
  last_high_ = frames.cycle();
}

[[gnu::noinline]] void LaneDigester::look(std::uint64_t after, std::uint64_t idle, std::uint64_t count, SlotMask mask,
                                          SlotMask continued) {
  const Burst burst{.after = after, .idle = idle, .count = count, .mask = mask, .continued = continued};
  last_high_ = after;
  add_burst(burst);
  count_across_steps(burst);
}

void LaneDigester::count_across_steps(Burst burst) {
  while (burst.count != 0 && burst.last_high() >= step_end_) {
    if (burst.first_high() >= step_end_) move_to(burst.first_high());
    const std::uint64_t inside = std::min(burst.count, (step_end_ - 1 - burst.after) / burst.period());
    counts_[burst.mask] += inside;
    burst.after += inside * burst.period();
    burst.count -= inside;
  }
  counts_[burst.mask] += burst.count;
}

void LaneDigester::move_to(std::uint64_t cycle) {
  std::optional<std::uint64_t> step;
  if (cycle < range_.begin.value) {
    step_end_ = range_.begin.value;
  } else if (cycle >= range_.end.value) {
    step_end_ = UINT64_MAX;
  } else {
    const std::uint64_t time = digest_.since_first(lane_.group, at(Cycles{cycle}));
    step = time & ~(step_length_ - 1);
    step_end_ = std::min(cycle + (*step + step_length_ - time), range_.end.value);
  }
  if (step != step_) hand_over_counts();
  step_ = step;
}

void LaneDigester::hand_over_counts() {
  // The masks that have the highest slot are the upper half. Folding them onto the lower half drops that slot.
  for (std::size_t slot = trace_slots; slot-- > 0;) {
    const std::size_t half = std::size_t{1} << slot;
    std::uint64_t high = 0;
    for (std::size_t mask = 0; mask < half; ++mask) {
      high += counts_[half + mask];
      counts_[mask] += counts_[half + mask];
    }
    if (step_ && high != 0 && (lane_.drawn_slots & half) != 0)
      digest_.load(lane_.slot_tracks[slot]).add_at(*step_, static_cast<double>(high));
  }
  counts_.fill(0);
}

void LaneDigester::draw(const timeline::Interval& interval, SlotMask slot) {
  if (slot == 0) return digest_.intervals({&interval, 1});
  if (!digest_.keep(interval.track, interval.stretch)) drawn_ &= ~slot;
}

void LaneDigester::finish() {
  hand_over_counts();
  LaneListener::finish();
}

}  // namespace aieutil::trace
