#include "analysis/trace/summary/slot_counts.hpp"

#include <algorithm>

namespace aieutil::trace {

void SlotCounts::add(const TimedFrames& frames, PartRange range) {
  frames.add_up(range, sums_);
  const SlotMask may_be_earlier = frames.after(range.first) < latest_first_ ? ~0U : ~seen_;
  frames.find_firsts(range, frames.slots() & may_be_earlier, [&](unsigned slot, std::size_t part) {
    const std::uint64_t first = frames.first_high(part, slot);
    if (first >= first_high_[slot]) return;
    first_high_[slot] = first;
    latest_first_ = std::max(latest_first_, first);
    seen_ |= 1U << slot;
  });
  frames.find_lasts(range, frames.slots(), [&](unsigned slot, std::size_t part) {
    last_high_[slot] = std::max(last_high_[slot], frames.last_high(part, slot));
  });
}

void SlotCounts::add(const Burst& burst) {
  sums_.add(burst);
  for_each_slot(burst.mask, [&](unsigned slot) {
    first_high_[slot] = std::min(first_high_[slot], burst.first_high());
    last_high_[slot] = std::max(last_high_[slot], burst.last_high());
  });
}

void SlotCounts::begin_interval(SlotMask slots) {
  for_each_slot(slots, [&](unsigned slot) { --sums_.continued[slot]; });
}

SlotCounts::Slot SlotCounts::of(unsigned slot) const {
  return {.cycles_high = sums_.high.at(slot),
          .intervals = sums_.high[slot] - sums_.continued[slot],
          .first_high = first_high_[slot],
          .last_high = last_high_[slot]};
}

}  // namespace aieutil::trace
