#include "analysis/trace/summary/slot_counts.hpp"

#include <algorithm>

namespace aieutil::trace {

const std::array<SlotCounts::Lanes, slot_masks> SlotCounts::lanes_of = [] {
  std::array<Lanes, slot_masks> table{};
  for (SlotMask mask = 0; mask < slot_masks; ++mask) {
    for (unsigned slot = 0; slot < trace_slots; ++slot) table[mask][slot] = (mask >> slot & 1) != 0 ? UINT16_MAX : 0;
  }
  return table;
}();

void SlotCounts::close_batch() {
  for (unsigned index = 0; index < trace_slots; ++index) {
    if (batch_.seen[index] == 0) continue;
    Slot& slot = slots_[index];
    slot.cycles_high += batch_.cycles_high[index];
    slot.continued += batch_.continued[index];
    // The first frame of a slot is an event, which has one high cycle, or else repeats one that came earlier still.
    slot.first_high = std::min(slot.first_high, last_high_of_[batch_.frames - batch_.from_first[index]]);
    slot.last_high = std::max(slot.last_high, last_high_of_[batch_.frames - 1 - batch_.after_last[index]]);
  }
  batch_ = {};
}

void SlotCounts::add(const Burst& burst, std::uint64_t times, std::uint64_t spread) {
  for (unsigned index = 0; index < trace_slots && burst.count != 0; ++index) {
    if ((burst.mask >> index & 1) == 0) continue;
    Slot& slot = slots_[index];
    slot.cycles_high += burst.count * times;
    if ((burst.continued >> index & 1) != 0) slot.continued += burst.count * times;
    slot.first_high = std::min(slot.first_high, burst.first_high() - spread);
    slot.last_high = std::max(slot.last_high, burst.last_high());
  }
}

void SlotCounts::begin_interval(SlotMask slots) {
  for (unsigned index = 0; index < trace_slots; ++index) slots_[index].continued -= slots >> index & 1;
}

}  // namespace aieutil::trace
