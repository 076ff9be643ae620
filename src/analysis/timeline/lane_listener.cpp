#include "analysis/timeline/lane_listener.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace aieutil::trace {
namespace {

using timeline::Tick;

constexpr std::int64_t farthest_tick = std::int64_t{1} << 60;

}  // namespace

Tick lane_ticks(Cycles cycles) {
  return Tick{static_cast<std::int64_t>(std::min<std::uint64_t>(cycles.value, farthest_tick))};
}

Tick Lane::on_reference_timer(Cycles start_timer) const {
  const std::int64_t offset = std::clamp(stream->setup.timer_offset.value_or(0), -farthest_tick, farthest_tick);
  return (starts_at_zero ? Tick{0} : lane_ticks(start_timer)) - Tick{offset};
}

LaneListener::LaneListener(const Lane& lane, CycleRange range)
    : lane_(lane),
      range_(range),
      drawn_(lane.drawn_slots),
      regions_(Pairer::of_regions(lane.regions ? lane.stream->setup : UnitSetup{})),
      calls_(Pairer::of_calls(lane.functions ? lane.stream->setup : UnitSetup{})),
      free_from_(lane.first),
      unseen_from_(-4 * farthest_tick) {}

void LaneListener::run_begins(const RunStart& start) {
  // A timer that was reset between runs does not say how far apart they were; they are then drawn end to end.
  origin_ = start.timer ? std::max(lane_.on_reference_timer(*start.timer), free_from_) : free_from_;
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

void LaneListener::add_interval(timeline::TrackId track, SlotMask slot, std::uint64_t begin, std::uint64_t end) {
  const Cycles first = std::max(Cycles{begin}, range_.begin);
  const Cycles last = std::min(Cycles{end}, range_.end);
  if (first < last) draw({.track = track, .stretch = {.begin = at(first), .end = at(last)}, .cycle = first}, slot);
}

void LaneListener::end_intervals(SlotMask slots) {
  for (; slots != 0; slots &= slots - 1) {
    const std::size_t slot = lowest_slot(slots);
    add_interval(lane_.slot_tracks[slot], 1U << slot, begins_[slot], last_high_ + 1);
  }
}

void LaneListener::begin_intervals(SlotMask slots, std::uint64_t cycle) {
  for (; slots != 0; slots &= slots - 1) begins_[lowest_slot(slots)] = cycle;
}

[[gnu::noinline]] void LaneListener::add_burst(const Burst& burst) {
  if (burst.count == 0) return;
  end_intervals(open_ & ~burst.continued);
  const SlotMask high = burst.mask & drawn_;
  if (burst.idle == 0) {
    begin_intervals(high & ~(open_ & burst.continued), burst.first_high());
  } else if (high != 0) {
    // Each repeat is a pulse of its own. The last may yet be continued.
    for (last_high_ = burst.first_high(); last_high_ != burst.last_high(); last_high_ += burst.period()) {
      begin_intervals(high, last_high_);
      end_intervals(high);
    }
    begin_intervals(high, last_high_);
  }
  open_ = high;
  last_high_ = burst.last_high();
  if ((burst.mask & paired_slots()) != 0) pair(burst);
}

void LaneListener::pair(const Burst& burst) {
  const auto draw_on = [this](const std::optional<timeline::TrackId>& track) {
    return [this, &track](const PairedSpans& all) {
      const PairedSpans spans = all.within(range_);
      for (std::uint64_t index = 0; index < spans.count; ++index) {
        const std::uint64_t begin = spans.begin.value + index * spans.length.value;
        add_interval(*track, 0, begin, begin + spans.length.value);
      }
    };
  };
  regions_.add(burst, draw_on(lane_.regions));
  calls_.add(burst, draw_on(lane_.functions));
}

void LaneListener::break_off(bool ends_intervals) {
  if (ends_intervals) end_intervals(std::exchange(open_, 0));
  regions_.break_off();
  calls_.break_off();
}

void LaneListener::mark(Cycles cycle, std::string_view what) {
  if (!lane_.lost || cycle < range_.begin || cycle >= range_.end) return;
  const timeline::Argument argument{.name = "cycle", .value = lane_ticks(cycle).value};
  sink().instant(*lane_.lost, at(cycle), what, {&argument, 1});
}

}  // namespace aieutil::trace
