#include "analysis/trace/summary/stream_summary.hpp"

#include <bit>

namespace aieutil::trace {
namespace {}  // namespace

StreamSummary::StreamSummary(const UnitSetup& setup, Module module, std::optional<CycleRange> range,
                             CallMatchers matchers, SummaryMemory& memory)
    : budget_(setup, module, memory.groups),
      cache_(counts_, budget_, memory.caches),
      has_range_(range.has_value()),
      range_(range.value_or(CycleRange{})),
      regions_(Pairer::of_regions(setup)),
      region_lengths_(memory.figures),
      calls_(Pairer::of_calls(matchers.times != nullptr ? setup : UnitSetup{})),
      paired_slots_(regions_.slots() | calls_.slots()),
      matchers_(matchers),
      pcs_(memory.figures) {}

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

void StreamSummary::timed(const TimedFrames& frames) {
  add_frames(frames);
  last_event_ = Cycles{frames.cycle()};
}

std::size_t StreamSummary::take_words(std::span<const std::uint32_t> words, FrameState& state) {
  if (!is_within_range(state.cycle)) return 0;
  const std::size_t taken =
      cache_.take(words, state, range_.end.value, [this](const TimedFrames& frames) { return add_frames(frames); });
  last_event_ = Cycles{state.cycle};
  return taken;
}

template <bool has_range>
[[gnu::noinline]] StreamSummary::Stop StreamSummary::count_frames(TimedFrames& frames, Burst& last) {
  SlotCounts::Batch batch = counts_.batch();
  PackedActivity activity = 0;
  Stop stop = Stop::none;
  // A burst needs a look if it has a slot of the low byte, or continues one of the high byte.
  const SlotMask alerts = watched() | budget_.stall_slot() << trace_slots;
  frames.take_while(SlotCounts::frames_per_batch - batch.frames, [&](const Burst& burst) {
    if (has_range && burst.last_high() >= range_.end.value) {
      stop = Stop::leaves_range;
    } else {
      counts_.add(burst, batch);
      activity += budget_.activity_of(burst);
      if (((burst.mask | burst.continued << trace_slots) & alerts) == 0) return true;
      stop = Stop::needs_look;
    }
    last = burst;
    return false;
  });
  counts_.batch() = batch;
  budget_.count(activity);
  return stop;
}

[[gnu::noinline]] StreamSummary::Stop StreamSummary::skip_frames(TimedFrames& frames, Burst& last) const {
  Stop stop = Stop::none;
  const std::uint64_t until = frames.cycle() < range_.begin.value ? range_.begin.value : UINT64_MAX;
  // Calls are paired outside the range too, to keep them in step with their PCs.
  frames.take_while(SIZE_MAX, [&, calls = calls_.slots()](const Burst& burst) {
    if (burst.last_high() < until && (burst.mask & calls) == 0) return true;
    stop = Stop::leaves_range;
    last = burst;
    return false;
  });
  return stop;
}

bool StreamSummary::add_frames(TimedFrames frames) {
  bool only_counted = true;
  for (Burst last; !frames.empty();) {
    if (counts_.batch().frames == SlotCounts::frames_per_batch) counts_.close_batch();
    const Stop stop = !has_range_                       ? count_frames<false>(frames, last)
                      : is_within_range(frames.cycle()) ? count_frames<true>(frames, last)
                                                        : skip_frames(frames, last);
    if (stop == Stop::none) continue;
    only_counted = false;
    if ((last.mask & paired_slots_) != 0) pair(last);
    stop == Stop::needs_look ? budget_.look(last) : add_across_range(last);
  }
  return only_counted;
}

[[gnu::noinline]] void StreamSummary::add_across_range(const Burst& burst) {
  if (burst.last_high() < range_.begin.value) return;
  if (burst.count == 0 || burst.first_high() >= range_.end.value) return;
  Burst part = burst;
  if (part.last_high() >= range_.end.value) part.count = (range_.end.value - 1 - part.after) / part.period();
  if (part.first_high() < range_.begin.value) {
    const std::uint64_t early = (range_.begin.value - 1 - part.after) / part.period();
    part.after += early * part.period();
    part.count -= std::min(early, part.count);
  }
  if (part.count == 0) return;
  counts_.add(part, 1, 0);
  budget_.count(budget_.activity_of(part));
  if (((part.mask & budget_.watched()) | (part.continued & budget_.stall_slot())) != 0) budget_.look(part);
  // An interval that began before the range counts as beginning with it.
  if (part.first_high() == range_.begin.value) counts_.begin_interval(part.continued);
}

[[gnu::noinline]] void StreamSummary::pair(const Burst& burst) {
  regions_.add(burst, [this](const PairedSpans& spans) {
    const PairedSpans counted = spans.within(range_);
    if (counted.count != 0) region_lengths_.add(counted.length, counted.count);
  });
  calls_.add(burst, [this](const PairedSpans& spans) {
    const std::uint64_t counted = spans.within(range_).count;
    matchers_.times->add_times(spans.length, counted, true);
    matchers_.times->add_times(spans.length, spans.count - counted, false);
  });
}

void StreamSummary::count_pc(ProgramCounter pc, SlotMask slots, std::uint64_t count) {
  if (!pcs_.add(pc.value * slot_masks + slots, count)) counted_every_pc_ = false;
}

void StreamSummary::sampled(const PcSamples& samples) {
  for (SlotMask high = samples.mask; high != 0; high &= high - 1) {
    SlotFigures& slot = slots_.at(static_cast<std::size_t>(std::countr_zero(high)));
    slot.samples += samples.count;
    if (!slot.first_pc) slot.first_pc = samples.pc;
    slot.last_pc = samples.pc;
  }
  count_pc(samples.pc, samples.mask, samples.count);
  if (matchers_.sites == nullptr) return;
  calls_.add(samples, [this](CallSite site, std::uint64_t count) { matchers_.sites->add_sites(site, count); });
}

void StreamSummary::executed(ExecutionStep step) {
  const ProgramCounter pc{static_cast<std::uint16_t>(step.value)};
  switch (step.kind) {
    case ExecutionStep::Kind::start:
      if (!execution_.start_pc) execution_.start_pc = pc;
      return;
    case ExecutionStep::Kind::jump:
      ++execution_.jumps;
      count_pc(pc, 0, 1);
      break;
    case ExecutionStep::Kind::taken: ++execution_.branches_taken; break;
    case ExecutionStep::Kind::not_taken: ++execution_.branches_not_taken; break;
    case ExecutionStep::Kind::loop:
    case ExecutionStep::Kind::long_loop: ++execution_.loops; break;
  }
  if (execution_.steps.size() < ExecutionSummary::most_steps_kept) execution_.steps.push_back(step);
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
  counts_.close_batch();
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
    event.first_pc = own.first_pc;
    event.last_pc = own.last_pc;
    return event;
  }
  const SlotCounts::Slot& counts = counts_.of(slot);
  if (counts.cycles_high == 0) return event;
  event.cycles_high = Cycles{counts.cycles_high};
  event.intervals = counts.cycles_high - counts.continued;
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
  cache_.settle();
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
  if (regions_.slots() == 0) return;
  report.regions = {.durations = region_lengths_.durations()};
  const auto unpaired = [&](SlotMask slots) {
    const auto slot = static_cast<unsigned>(std::countr_zero(slots));
    return figures_of(slot, report).cycles_high.value - report.regions->durations.count;
  };
  report.regions->unpaired_begins = unpaired(regions_.opening_slot());
  report.regions->unpaired_ends = unpaired(regions_.closing_slot());
}

}  // namespace aieutil::trace
