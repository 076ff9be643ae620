#include "analysis/timeline/lane_digester.hpp"

#include <algorithm>
#include <utility>

namespace aieutil::trace {

LaneDigester::LaneDigester(const Lane& lane, CycleRange range, timeline::Digest& digest)
    : LaneListener(lane, range), digest_(digest) {
  for_each_slot(drawn_, [&](unsigned slot) {
    timeline::Load& load = digest.load(lane.tracks[slot]);
    load.expect(static_cast<std::uint64_t>(lane_ticks(*lane.stream->cycles + lane.stream->lost_in_range).value));
    step_length_ = load.step();
  });
}

void LaneDigester::run_begins(const RunStart& start) {
  LaneListener::run_begins(start);
  run_time_ = digest_.since_first(lane_.group, origin_);
  move_to(0);
}

[[gnu::always_inline]] inline void LaneDigester::draw_inline(unsigned row, std::uint64_t begin, std::uint64_t end) {
  const Cycles first = std::max(Cycles{begin}, range_.begin);
  const Cycles last = std::min(Cycles{end}, range_.end);
  if (first >= last) return;
  const timeline::TrackId track = lane_.tracks[row];
  if (row == Lane::call_row) return digest_.nested_span(track, {.begin = time_of(first), .end = time_of(last)});
  if (!digest_.keep(track, {.begin = time_of(first), .end = time_of(last)})) drawn_ &= ~(1U << row);
  if (row == Lane::region_row) digest_.load(track).add(time_of(first), time_of(last), 1);
}

void LaneDigester::draw(unsigned row, std::uint64_t begin, std::uint64_t end) { draw_inline(row, begin, end); }

void LaneDigester::timed(const TimedFrames& frames) {
  for (std::size_t first = 0; first < frames.size();) {
    const std::size_t crossing = frames.reaching(step_end_, first);
    frames.add_up({.first = first, .end = crossing}, sums_);
    if (crossing < frames.size()) frames.for_each(crossing, [this](const Burst& burst) { count_across_steps(burst); });
    first = crossing + 1;
  }
  // A Sync moves time on without a frame.
  if (frames.after(0) != last_high_) end_intervals();
  const Watch watch{.high = static_cast<std::uint8_t>(paired_slots()), .edges = static_cast<std::uint8_t>(drawn_)};
  if (frames.size() != 0 && (open_ != 0 || ((watch.high | watch.edges) & frames.slots()) != 0)) {
    CountedCycles nothing{};
    frames.walk(
        {.end = frames.size()}, watch, nothing, [this](const Burst& burst) __attribute__((always_inline)) {
          last_high_ = burst.after;
          add_burst(
              burst, [this](unsigned row, std::uint64_t begin, std::uint64_t end)
                         __attribute__((always_inline)) { draw_inline(row, begin, end); });
          return false;
        });
  }
  last_high_ = frames.after(frames.size());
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
    const std::uint64_t time = time_of(Cycles{cycle});
    step = time & ~(step_length_ - 1);
    step_end_ = std::min(cycle + (*step + step_length_ - time), range_.end.value);
  }
  if (step != step_) hand_over_sums();
  step_ = step;
}

void LaneDigester::hand_over_sums() {
  for_each_slot(step_ ? lane_.drawn_slots : 0, [&](unsigned slot) {
    if (sums_.high[slot] != 0) digest_.load(lane_.tracks[slot]).add_at(*step_, static_cast<double>(sums_.high[slot]));
  });
  sums_ = {};
}

void LaneDigester::finish() {
  hand_over_sums();
  LaneListener::finish();
}

}  // namespace aieutil::trace
