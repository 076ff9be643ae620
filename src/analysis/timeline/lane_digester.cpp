#include "analysis/timeline/lane_digester.hpp"

#include <algorithm>
#include <utility>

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
  move_to(0);
}

void LaneDigester::timed(const TimedFrames& frames) {
  for (std::size_t first = 0; first < frames.size();) {
    const std::size_t crossing = frames.reaching(step_end_, first);
    frames.add_up({.first = first, .end = crossing}, sums_);
    if (crossing < frames.size()) frames.for_each(crossing, [this](const Burst& burst) { count_across_steps(burst); });
    first = crossing + 1;
  }
  const Watch watch{.high = static_cast<std::uint8_t>(drawn_ | paired_slots())};
  CountedCycles nothing{};
  if ((watch.high & frames.slots()) != 0)
    frames.walk({.end = frames.size()}, watch, nothing, [this](const Burst& burst) {
      add_burst(burst);
      return false;
    });
}

void LaneDigester::count_across_steps(Burst burst) {
  while (burst.count != 0 && burst.last_high() >= step_end_) {
    if (burst.first_high() >= step_end_) move_to(burst.first_high());
    const std::uint64_t inside = std::min(burst.count, (step_end_ - 1 - burst.after) / burst.period());
    sums_.add({.count = inside, .mask = burst.mask});
    burst.after += inside * burst.period();
    burst.count -= inside;
  }
  sums_.add(burst);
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
  if (step != step_) hand_over_sums();
  step_ = step;
}

void LaneDigester::hand_over_sums() {
  for_each_slot(step_ ? lane_.drawn_slots : 0, [&](unsigned slot) {
    if (sums_.high[slot] != 0)
      digest_.load(lane_.slot_tracks[slot]).add_at(*step_, static_cast<double>(sums_.high[slot]));
  });
  sums_ = {};
}

void LaneDigester::draw(const timeline::Interval& interval, SlotMask slot) {
  if (slot == 0) return digest_.intervals({&interval, 1});
  if (!digest_.keep(interval.track, interval.stretch)) drawn_ &= ~slot;
}

void LaneDigester::finish() {
  hand_over_sums();
  LaneListener::finish();
}

}  // namespace aieutil::trace
