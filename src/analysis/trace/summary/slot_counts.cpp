#include "analysis/trace/summary/slot_counts.hpp"

#include <algorithm>

namespace aieutil::trace {

void SlotCounts::add(const TimedFrames& frames, PartRange range) {
  frames.add_up(range, sums_);
  const SlotMask may_be_earlier = frames.after(range.first) < latest_first_ ? ~0U : ~seen_;
  const auto note_first = [&](unsigned slot, std::uint64_t cycle) __attribute__((always_inline)) {
    if (cycle >= first_high_[slot]) [[likely]]
      return;
    first_high_[slot] = cycle;
    latest_first_ = std::max(latest_first_, cycle);
    seen_ |= 1U << slot;
  };
  frames.find_bounds(range, may_be_earlier, note_first,
                     [&](unsigned slot, std::uint64_t cycle) { last_high_[slot] = std::max(last_high_[slot], cycle); });
}

void SlotCounts::add(const Burst& burst) {
  for_each_slot(burst.mask, [this, count = burst.count, first = burst.first_high(), last = burst.last_high(),
                             continued = burst.continued](unsigned slot) {
    sums_.high[slot] += count;
    sums_.continued[slot] += (continued >> slot & 1) * count;
    first_high_[slot] = std::min(first_high_[slot], first);
    last_high_[slot] = std::max(last_high_[slot], last);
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
