#include "analysis/trace/summary/stream_summary.hpp"

#include <bit>

namespace aieutil::trace {

StreamSummary::StreamSummary(const UnitSetup& setup, Module module, std::optional<CycleRange> range,
                             CallMatchers matchers, Allowance& memory)
    : budget_(setup, module, memory),
      range_(range.value_or(CycleRange{})),
      regions_(Pairer::of_regions(budget_.regions() != nullptr ? UnitSetup{} : setup)),
      region_lengths_(memory),
      calls_(Pairer::of_calls(matchers.times != nullptr ? setup : UnitSetup{})),
      paired_slots_(regions_.slots() | calls_.slots()),
      watch_(budget_.watch()),
      matchers_(matchers),
      pcs_(memory) {}

void StreamSummary::run_begins(const RunStart& start) {
  mode_ = start.mode;
  observed_from_ = Cycles{1};
  last_event_ = {};
  budget_.run_begins(within_range({}));
  if (!start.timer) lose_calls();
  if (matchers_.sites != nullptr && mode_ != TraceMode::event_pc) matchers_.sites->lose_sites();
}

std::uint64_t StreamSummary::within_range(Cycles last) const {
  return std::max(std::min(std::max(last.value + 1, range_.begin.value), range_.end.value), std::uint64_t{1}) - 1;
}

[[gnu::always_inline]] inline void StreamSummary::pair(const Burst& burst) {
  regions_.add(
      burst, [this](const PairedSpans& spans) __attribute__((always_inline)) {
        if (const std::uint64_t counted = spans.count_within(range_)) region_lengths_.add(spans.length, counted);
      });
  calls_.add(
      burst, [this](const PairedSpans& spans) __attribute__((always_inline)) {
        const std::uint64_t counted = spans.count_within(range_);
        if (counted != 0) matchers_.times->add_times(spans.length, counted, true);
        if (counted != spans.count) matchers_.times->add_times(spans.length, spans.count - counted, false);
      });
}

[[gnu::always_inline]] inline void StreamSummary::add_across_range(const Burst& burst) {
  if (burst.count == 0) return;
  Burst part = burst;
  const auto repeats_before = [&](Cycles cycle) {
    const std::uint64_t cycles = cycle.value - 1 - part.after;
    return part.idle == 0 ? cycles : cycles / part.period();
  };
  if (part.last_high() >= range_.end.value) part.count = repeats_before(range_.end);
  if (part.first_high() < range_.begin.value) {
    const std::uint64_t early = repeats_before(range_.begin);
    part.after += early * part.period();
    part.count -= std::min(early, part.count);
  }
  if (part.count == 0) return;
  counts_.add(part);
  if ((part.mask & (watch_.counted[0] | watch_.counted[1] | watch_.counted[2] | watch_.counted[3])) != 0) {
#pragma GCC unroll 4
    for (std::size_t index = 0; index < CountedCycles{}.size(); ++index)
      budget_.counted()[index] += watch_.cycles_counted(index, part);
  }
  budget_.look(part);
  // An interval that began before the range counts as beginning with it.
  if (part.first_high() == range_.begin.value) counts_.begin_interval(part.continued);
}

void StreamSummary::timed(const TimedFrames& frames) {
  // Calls are paired outside the range too, to keep them in step with their PCs.
  frames.for_each_with(
      paired_slots_, 0, [this](const Burst& burst) __attribute__((always_inline)) { pair(burst); });
  // The range may begin in the part before `whole`, and end in the one after.
  PartRange whole;
  if (frames.after(0) < range_.begin.value) {
    const std::size_t entering = frames.reaching(range_.begin.value, 0);
    if (entering < frames.size()) add_across_range(frames, entering);
    whole.first = std::min(entering + 1, frames.size());
  }
  whole.end = frames.reaching(range_.end.value, whole.first);
  if (whole.first < whole.end) {
    counts_.add(frames, whole);
    if (budget_.is_needed()) {
      frames.walk(
          whole, watch_,
          budget_.counted(), [this](const Burst& burst) __attribute__((always_inline)) { return budget_.look(burst); });
    }
  }
  if (whole.end < frames.size()) add_across_range(frames, whole.end);
  last_event_ = Cycles{frames.after(frames.size())};
}

void StreamSummary::add_across_range(const TimedFrames& frames, std::size_t part) {
  frames.for_each(
      part, [this](const Burst& burst) __attribute__((always_inline)) {
        if (burst.last_high() >= range_.begin.value && burst.first_high() < range_.end.value) add_across_range(burst);
      });
}

inline void StreamSummary::count_pc(ProgramCounter pc, SlotMask slots, std::uint64_t count) {
  if (!pcs_.add(pc.value * slot_masks + slots, count)) counted_every_pc_ = false;
}

void StreamSummary::sampled(std::span<const PcSamples> samples) {
  for (const PcSamples& each : samples) {
    for_each_slot(each.mask, [&](unsigned slot) {
      SlotFigures& figures = slots_[slot];
      if (figures.samples == 0) figures.first_pc = each.pc;
      figures.samples += each.count;
      figures.last_pc = each.pc;
    });
    count_pc(each.pc, each.mask, each.count);
  }
  if (matchers_.sites == nullptr) return;
  for (const PcSamples& each : samples)
    calls_.add(each, [this](CallSite site, std::uint64_t count) { matchers_.sites->add_sites(site, count); });
}

void StreamSummary::executed(std::span<const ExecutionStep> steps) {
  using Kind = ExecutionStep::Kind;
  std::uint64_t jumps = 0;
  for (const ExecutionStep step : steps) {
    const ProgramCounter pc{static_cast<std::uint16_t>(step.value)};
    if (step.kind == Kind::jump) [[likely]] {
      ++jumps;
      count_pc(pc, 0, 1);
    } else if (step.kind == Kind::start) {
      if (!execution_.start_pc) execution_.start_pc = pc;
    } else {
      ++(step.kind == Kind::taken       ? execution_.branches_taken
         : step.kind == Kind::not_taken ? execution_.branches_not_taken
                                        : execution_.loops);
    }
  }
  execution_.jumps += jumps;
  for (; !steps.empty() && execution_.steps.size() < ExecutionSummary::most_steps_kept; steps = steps.subspan(1)) {
    if (steps.front().kind != Kind::start) execution_.steps.push_back(steps.front());
  }
}

void StreamSummary::observe_until(Cycles last) {
  const Cycles begin = std::max(observed_from_, range_.begin);
  const Cycles end = std::min(last + Cycles{1}, range_.end);
  if (begin < end) observed_ += end - begin;
  regions_.break_off();
  calls_.break_off();
}

void StreamSummary::lose_calls() {
  if (matchers_.times != nullptr && mode_ == TraceMode::event_time) matchers_.times->lose_times();
  if (matchers_.sites != nullptr) matchers_.sites->lose_sites();
}

void StreamSummary::gap(const Gap& gap) {
  observe_until(gap.last_seen);
  budget_.gap(within_range(gap.last_seen), within_range(gap.last_lost));
  observed_from_ = gap.last_lost + Cycles{1};
  const Cycles first_lost = std::max(gap.last_seen + Cycles{1}, range_.begin);
  lost_ += std::max(std::min(observed_from_, range_.end), first_lost) - first_lost;
  lose_calls();
}

void StreamSummary::run_ends(Cycles last, bool stopped) {
  budget_.run_ends(within_range(last_event_));
  observe_until(last);
  if (!stopped) lose_calls();
}

EventFigures StreamSummary::figures_of(unsigned slot, const StreamReport& report) const {
  const SlotFigures& own = slots_.at(slot);
  EventFigures event{report.setup.slots.at(slot)};
  event.slot = static_cast<std::uint8_t>(slot);
  if (report.mode == TraceMode::event_pc) {
    event.samples = own.samples;
    if (own.samples == 0) return event;
    event.first_pc = own.first_pc;
    event.last_pc = own.last_pc;
    return event;
  }
  const SlotCounts::Slot counts = counts_.of(slot);
  if (counts.cycles_high == 0) return event;
  event.cycles_high = Cycles{counts.cycles_high};
  event.intervals = counts.intervals;
  event.first_begin = Cycles{counts.first_high};
  event.last_end = Cycles{counts.last_high + 1};
  return event;
}

std::vector<HotPc> StreamSummary::pcs_by_samples() const {
  std::vector<HotPc> pcs;
  for (const Tally::Entry& entry : pcs_.entries()) {
    const ProgramCounter pc{static_cast<std::uint16_t>(entry.key / slot_masks)};
    if (pcs.empty() || pcs.back().pc != pc) pcs.push_back({.pc = pc});
    pcs.back().samples += entry.count;
    pcs.back().slots |= static_cast<SlotMask>(entry.key % slot_masks);
  }
  std::stable_sort(pcs.begin(), pcs.end(), [](const HotPc& a, const HotPc& b) { return a.samples > b.samples; });
  return pcs;
}

void StreamSummary::fill(StreamReport& report) {
  if (report.mode != TraceMode::event_time) {
    report.hottest_pcs = pcs_by_samples();
    report.distinct_pcs = report.hottest_pcs.size();
  }
  if (report.mode == TraceMode::execution) {
    report.execution = execution_;
    return;
  }
  for (unsigned slot = 0; slot < trace_slots; ++slot) {
    EventFigures event = figures_of(slot, report);
    const bool fired = event.samples != 0 || event.intervals != 0;
    if (!event.keep_alive && (event.configured || fired)) report.events.push_back(std::move(event));
  }
  if (report.mode != TraceMode::event_time) return;
  report.cycles = observed_;
  report.lost_in_range = lost_;
  budget_.fill(report);
  if (calls_.slots() != 0) report.functions = matchers_.times->finish();
  const Pairer markers = Pairer::of_regions(report.setup);
  if (markers.slots() == 0) return;
  report.regions = {.durations = budget_.regions() ? budget_.regions()->lengths() : region_lengths_.durations()};
  const auto unpaired = [&](SlotMask slots) {
    return counts_.of(static_cast<unsigned>(std::countr_zero(slots))).cycles_high - report.regions->durations.count;
  };
  report.regions->unpaired_begins = unpaired(markers.opening_slot());
  report.regions->unpaired_ends = unpaired(markers.closing_slot());
}

}  // namespace aieutil::trace
