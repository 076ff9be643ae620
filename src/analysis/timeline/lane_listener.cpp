#include "analysis/timeline/lane_listener.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace aieutil::trace {

using timeline::Tick;

LaneListener::LaneListener(const Lane& lane, CycleRange range)
    : lane_(lane),
      range_(range),
      drawn_(lane.drawn_slots),
      regions_(Pairer::of_regions(lane.draws_regions ? *lane.setup : UnitSetup{})),
      calls_(Pairer::of_calls(lane.draws_calls ? *lane.setup : UnitSetup{})),
      free_from_(lane.first),
      unseen_from_(-4 * farthest_tick) {}

void LaneListener::begin_run(std::optional<Tick> by_timer) {
  // A timer that was reset between runs does not say how far apart they were; they are then drawn end to end.
  origin_ = std::max(by_timer.value_or(free_from_), free_from_);
  mark_unseen_until(at(range_.begin));
}

void LaneListener::gap(const Gap& gap) {
  const bool overrun = gap.cause == Gap::Cause::overrun;
  break_off(overrun);
  const Cycles begin = gap.last_seen + Cycles{1};
  if (gap.last_lost == gap.last_seen) return mark(begin, overrun ? "lost: overrun" : "lost: damaged words");
  const CycleRange lost{.begin = std::max(begin, range_.begin), .end = std::min(gap.last_lost + Cycles{1}, range_.end)};
  if (lost.begin >= lost.end || !lane_.lost) return;
  const timeline::Stretch stretch{.begin = at(lost.begin), .end = at(lost.end)};
  const auto arguments =
      std::to_array<timeline::Argument>({{.name = "cycle", .value = lane_ticks(lost.begin).value},
                                         {.name = "cycles", .value = lane_ticks(lost.end - lost.begin).value}});
  sink().span(*lane_.lost, stretch, "lost: overrun", arguments);
  sink().unobserved(lane_.group, stretch);
}

void LaneListener::run_ends(Cycles last, bool stopped) {
  break_off(true);
  const Cycles end = last + Cycles{1};
  if (!stopped) mark(end, "lost: no Stop frame, the end may be missing");
  free_from_ = std::min(at(last), Tick{farthest_tick});
  unseen_from_ = at(std::min(end, range_.end));
}

void LaneListener::mark_unseen_until(Tick end) { sink().unobserved(lane_.group, {.begin = unseen_from_, .end = end}); }

void LaneListener::end_intervals() {
  for_each_slot(std::exchange(open_, 0), [this](unsigned slot) { draw(slot, begins_[slot], last_high_ + 1); });
}

void LaneListener::draw_pulses(SlotMask slots, std::uint64_t first, std::uint64_t end, std::uint64_t period) {
  for (std::uint64_t cycle = first; cycle != end; cycle += period)
    for_each_slot(slots, [&](unsigned slot) { draw(slot, cycle, cycle + 1); });
}

void LaneListener::draw_spans(unsigned row, const PairedSpans& all) {
  const PairedSpans spans = all.within(range_);
  for (std::uint64_t index = 0, begin = spans.begin.value; index < spans.count; ++index, begin += spans.length.value)
    draw(row, begin, begin + spans.length.value);
}

void LaneListener::break_off(bool ends_intervals) {
  if (ends_intervals) end_intervals();
  regions_.break_off();
  calls_.break_off();
}

void LaneListener::mark(Cycles cycle, std::string_view what) {
  if (!lane_.lost || cycle < range_.begin || cycle >= range_.end) return;
  const timeline::Argument argument{.name = "cycle", .value = lane_ticks(cycle).value};
  sink().instant(*lane_.lost, at(cycle), what, {&argument, 1});
}

}  // namespace aieutil::trace
