#include "analysis/timeline/lane_digester.hpp"

#include <algorithm>
#include <utility>

namespace aieutil::trace {

void LaneDigester::run_begins(const RunStart& start) {
  if (!start.timer) {
    begin_run(std::nullopt);
  } else {
    const timeline::Tick timer = lane_.on_reference_timer(*start.timer);
    // A first run without a Start frame ends where the next begins.
    if (!timer_at_zero_) timer_at_zero_ = timer - lane_ticks(first_run_length_.value_or(Cycles{}));
    begin_run(timer - *timer_at_zero_);
  }
  if (is_summing_) move_to(0);
}

void LaneDigester::run_ends(Cycles last, bool stopped) {
  if (!first_run_length_) first_run_length_ = last;
  LaneListener::run_ends(last, stopped);
}

[[gnu::always_inline]] inline void LaneDigester::queue(unsigned row, std::uint64_t begin, std::uint64_t end) {
  waiting_.rows |= 1U << row;
  waiting_.intervals[row][waiting_.counts[row]] = {.begin = begin, .end = end};
  if (++waiting_.counts[row] == Waiting::most) [[unlikely]]
    hand_over(row);
}

void LaneDigester::hand_over(unsigned row) {
  std::span<timeline::Ticks> spans(waiting_.intervals[row].data(), std::exchange(waiting_.counts[row], 0));
  waiting_.rows &= ~(1U << row);
  // Their ends are in order. Only a slot's intervals can reach outside the range.
  while (!spans.empty() && spans.front().end <= range_.begin.value) spans = spans.subspan(1);
  while (!spans.empty() && spans.back().begin >= range_.end.value) spans = spans.first(spans.size() - 1);
  if (spans.empty() || spans.back().end > farthest_tick) return;
  spans.front().begin = std::max(spans.front().begin, range_.begin.value);
  spans.back().end = std::min(spans.back().end, range_.end.value);
  const auto origin = static_cast<std::uint64_t>(origin_.value);
  for (timeline::Ticks& span : spans) span = {.begin = origin + span.begin, .end = origin + span.end};

  const timeline::TrackId track = lane_.tracks[row];
  if (row == Lane::call_row) {
    for (const timeline::Ticks span : spans) digest_.nested_span(track, span);
    return;
  }
  if ((full_ >> row & 1) == 0 && !digest_.keep(track, spans)) full_ |= 1U << row;
  if (row == Lane::region_row || !is_summing_) digest_.load(track).add(spans);
}

void LaneDigester::draw(unsigned row, std::uint64_t begin, std::uint64_t end) {
  queue(row, begin, end);
  if (!is_in_batch_) hand_over(row);
}

void LaneDigester::timed(const TimedFrames& frames) {
  if (is_summing_) sum(frames);
  // After a Sync or damage, the decoder knows of no slot that is high.
  if ((open_ & ~frames.high_before()) != 0) end_intervals();
  is_in_batch_ = true;
  const auto draw_quickly = [this](unsigned row, std::uint64_t begin, std::uint64_t end)
      __attribute__((always_inline)) {
    queue(row, begin, end);
  };
  // Slots and pairs go on rows of their own, so each can have a loop of its own.
  frames.for_each_with(
      0, drawn_, [&](const Burst& burst) __attribute__((always_inline)) {
        last_high_ = burst.after;
        if (burst.count != 0) follow_slots(burst, draw_quickly);
      });
  frames.for_each_with(
      paired_slots(), 0, [&](const Burst& burst) __attribute__((always_inline)) { pair(burst, draw_quickly); });
  is_in_batch_ = false;
  for_each_slot(waiting_.rows, [this](unsigned row) { hand_over(row); });
  last_high_ = frames.after(frames.size());
  if ((full_ & drawn_) == 0) return;
  if (!is_summing_) begin_summing();
  drawn_ &= ~full_;
  open_ &= drawn_;
}

void LaneDigester::begin_summing() {
  is_summing_ = true;
  for_each_slot(open_, [this](unsigned slot) {
    const timeline::Ticks so_far = within_range(begins_[slot], last_high_ + 1);
    if (so_far.begin < so_far.end) digest_.load(lane_.tracks[slot]).add(so_far.begin, so_far.end, 1);
  });
  move_to(last_high_);
}

void LaneDigester::sum(const TimedFrames& frames) {
  for (std::size_t first = 0; first < frames.size();) {
    const std::size_t crossing = frames.reaching(step_end_, first);
    frames.add_up({.first = first, .end = crossing}, sums_);
    if (crossing < frames.size()) frames.for_each(crossing, [this](const Burst& burst) { sum_across_steps(burst); });
    first = crossing + 1;
  }
}

void LaneDigester::sum_across_steps(Burst burst) {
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
    const std::uint64_t length = digest_.step_up_to(time);
    step = time & ~(length - 1);
    step_end_ = std::min(cycle + (*step + length - time), range_.end.value);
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
