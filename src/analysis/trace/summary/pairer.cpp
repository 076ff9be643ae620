#include "analysis/trace/summary/pairer.hpp"

#include "base/text.hpp"

namespace aieutil::trace {

SlotMask slot_of(const UnitSetup& setup, EventKind event, std::string_view short_name) {
  for (unsigned slot = 0; slot < trace_slots; ++slot) {
    const std::string& name = setup.slots.at(slot).name;
    if (meaning_of(name).kind == event || (!name.empty() && equal_ignoring_case(name, short_name))) return 1U << slot;
  }
  return 0;
}

PairedSpans PairedSpans::within(const CycleRange& range) const {
  if (begin >= range.begin && begin.value + count * length.value < range.end.value) return *this;
  const std::uint64_t early = begin < range.begin ? ((range.begin - begin).value - 1) / length.value + 1 : 0;
  const std::uint64_t ended = begin < range.end ? std::min(count, ((range.end - begin).value - 1) / length.value) : 0;
  return {.begin = begin + Cycles{early * length.value}, .length = length, .count = ended - std::min(early, ended)};
}

Pairer Pairer::of_regions(const UnitSetup& setup) {
  return {slot_of(setup, EventKind::region_begin, "event0"), slot_of(setup, EventKind::region_end, "event1"), 1};
}

Pairer Pairer::of_calls(const UnitSetup& setup) {
  return {slot_of(setup, EventKind::call, "call"), slot_of(setup, EventKind::call_return, "return"), deepest};
}

}  // namespace aieutil::trace
