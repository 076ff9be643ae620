#include "analysis/timeline/lane_digester.hpp"

#include <algorithm>
#include <utility>

#include "formats/trace/word_splitter.hpp"

namespace aieutil::trace {

LaneDigester::LaneDigester(const Lane& lane, CycleRange range, timeline::Digest& digest, WordLoads& words)
    : LaneListener(lane, range), digest_(digest), words_(words) {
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
  frames.for_each(
      [this, paired = paired_slots(), end = step_end_, drawn = drawn_, open = open_](const Burst& burst) mutable {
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

std::size_t LaneDigester::take_words(std::span<const std::uint32_t> words, FrameState& state) {
  std::size_t taken = 0;
  while (taken < words.size() && words_.is_worth_asking()) {
    const std::span<const std::uint32_t> some =
        words.subspan(taken, std::min(words.size() - taken, WordLoads::most_added));
    const std::size_t counted = count_words(some, state);
    taken += counted;
    if (counted == some.size()) continue;
    const std::uint32_t word = words[taken];
    const std::uint64_t key = WordLoads::key_of(word, WordLoads::last_frame_of(state));
    if (WordLoads::Entry& entry = words_.place_of(word, previous_word_); entry.key != key) {
      if (!words_.learn(entry, key)) break;
      continue;
    }
    timed(TimedFrames(SplitWord(word).frames(), state));
    previous_word_ = word;
    ++taken;
  }
  words_.count_taken(taken);
  return taken;
}

std::size_t LaneDigester::count_words(std::span<const std::uint32_t> words, FrameState& state) {
  const std::uint32_t watched = drawn_ | paired_slots() << 8;
  const std::uint64_t end = step_end_;
  std::uint64_t cycle = state.cycle;
  std::uint32_t last_frame = WordLoads::last_frame_of(state);
  std::uint32_t previous_word = previous_word_;
  std::uint64_t low_slots = 0;
  std::uint64_t high_slots = 0;
  std::size_t count = 0;
  for (; count < words.size(); previous_word = words[count++]) {
    const WordLoads::Entry& entry = words_.place_of(words[count], previous_word);
    if (entry.key != WordLoads::key_of(words[count], last_frame) || (entry.touched & watched) != 0 ||
        cycle + entry.cycles >= end)
      break;
    cycle += entry.cycles;
    low_slots += entry.high[0];
    high_slots += entry.high[1];
    last_frame = entry.last_frame_after;
  }
  if (count == 0) return 0;
  for (std::size_t slot = 0; slot < 4; ++slot, low_slots >>= 16, high_slots >>= 16) {
    counts_[std::size_t{1} << slot] += low_slots & 0xFFFF;
    counts_[std::size_t{16} << slot] += high_slots & 0xFFFF;
  }
  state = WordLoads::state_of(cycle, last_frame);
  previous_word_ = previous_word;
  last_high_ = cycle;
  return count;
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
