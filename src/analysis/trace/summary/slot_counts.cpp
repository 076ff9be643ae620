#include "analysis/trace/summary/slot_counts.hpp"

#include <algorithm>

namespace aieutil::trace {

inline void SlotCounts::find_firsts(const Bursts& bursts, BurstRange range, SlotMask wanted) {
  for (std::size_t at = range.first; wanted != 0 && at < range.end; at += 8) {
    const SlotMask here = bursts.slots_of_eight(at) & wanted;
    wanted &= ~here;
    for_each_slot(here, [&](unsigned slot) {
      std::size_t index = at;
      while ((bursts.mask(index) >> slot & 1) == 0) ++index;
      if (index >= range.end || bursts.after(index) + 1 >= first_high_[slot]) return;
      first_high_[slot] = std::min(first_high_[slot], bursts[index].first_high());
      latest_first_ = std::max(latest_first_, first_high_[slot]);
      seen_ |= 1U << slot;
    });
  }
}

inline void SlotCounts::find_lasts(const Bursts& bursts, BurstRange range, SlotMask wanted) {
  for (std::size_t end = range.end, at = 0; wanted != 0 && end > range.first; end = at) {
    at = std::max(end, range.first + 8) - 8;
    SlotMask here = bursts.slots_of_eight(at) & wanted;
    for (std::size_t index = end; here != 0 && index > at; --index) {
      const SlotMask found = bursts.mask(index - 1) & here;
      if (found == 0) continue;
      for_each_slot(found, [&](unsigned slot) { last_high_[slot] = std::max(last_high_[slot], bursts.after(index)); });
      here &= ~found;
      wanted &= ~found;
    }
  }
}

void SlotCounts::add(const Bursts& bursts, BurstRange range) {
  sums_.add(bursts, range);
  find_firsts(bursts, range, bursts.slots() & (bursts.after(range.first) < latest_first_ ? ~0U : ~seen_));
  find_lasts(bursts, range, bursts.slots());
}

void SlotCounts::add(const Burst& burst) {
  sums_.add(burst);
  for_each_slot(burst.mask, [&](unsigned slot) {
    first_high_[slot] = std::min(first_high_[slot], burst.first_high());
    last_high_[slot] = std::max(last_high_[slot], burst.last_high());
  });
}

void SlotCounts::begin_interval(SlotMask slots) {
  for_each_slot(slots, [&](unsigned slot) { ++begun_anew_[slot]; });
}

std::array<SlotCounts::Slot, trace_slots> SlotCounts::finish() {
  const SlotSums::Slots sums = sums_.take();
  std::array<Slot, trace_slots> slots;
  for (unsigned slot = 0; slot < trace_slots; ++slot) {
    slots[slot] = {.cycles_high = sums[slot].cycles_high,
                   .intervals = sums[slot].cycles_high - sums[slot].continued + begun_anew_[slot],
                   .first_high = first_high_[slot],
                   .last_high = last_high_[slot]};
  }
  return slots;
}

}  // namespace aieutil::trace
