#include "analysis/timeline/lane_writer.hpp"

#include <utility>

namespace aieutil::trace {

static_assert(timeline::IntervalBatch::spare >= trace_slots, "one frame may end an interval in every slot");

void LaneWriter::timed(const TimedFrames& frames) {
  if (range_.begin == CycleRange{}.begin && range_.end == CycleRange{}.end) return add_whole_frames(frames);
  for (std::size_t part = 0; part < frames.size(); ++part)
    frames.for_each(part, [this](const Burst& burst) { add_burst(burst); });
}

[[gnu::noinline]] void LaneWriter::add_burst(const Burst& burst) {
  if (burst.count == 0) return;
  const auto draw_quickly = [this](unsigned row, std::uint64_t begin, std::uint64_t end) { draw(row, begin, end); };
  follow_slots(burst, draw_quickly);
  last_high_ = burst.last_high();
  pair(burst, draw_quickly);
}

void LaneWriter::draw(unsigned row, std::uint64_t begin, std::uint64_t end) {
  const Cycles first = std::max(Cycles{begin}, range_.begin);
  const Cycles last = std::min(Cycles{end}, range_.end);
  if (first >= last) return;
  timeline::Interval* const out = batch_.room();
  *out = {.track = lane_.tracks[row], .stretch = {.begin = at(first), .end = at(last)}, .cycle = first};
  batch_.keep(out + 1);
}

/// What `add_burst` does, for frames that no range cuts. Whether a frame ends an interval or begins one cannot be
/// foreseen, so the first of each is written anyway, to a place where it does no harm.
void LaneWriter::add_whole_frames(const TimedFrames& frames) {
  using timeline::Tick;
  // For no slots at all, it gives the place after the last slot's.
  const auto lowest_slot = [](SlotMask slots) {
    return static_cast<std::size_t>(std::countr_zero(slots | 1U << trace_slots));
  };
  const SlotMask paired = paired_slots();
  const SlotMask drawn_slots = drawn_;
  const auto origin = static_cast<std::uint64_t>(origin_.value);
  SlotMask open = open_;
  timeline::Interval* out = batch_.room();
  const timeline::Interval* limit = batch_.limit();
  const auto add = [&](const Burst& burst) {
    const bool pulses = (burst.count - 1) * burst.idle != 0 || burst.count == 0;
    if (pulses || (burst.mask & paired) != 0 || out >= limit) [[unlikely]] {
      batch_.keep(out);
      open_ = open;
      add_burst(Burst(burst));
      open = open_;
      out = batch_.room();
      limit = batch_.limit();
      return;
    }
    SlotMask ended = open & ~burst.continued;
    const Tick end{static_cast<std::int64_t>(origin + last_high_ + 1)};
    do {
      const std::size_t slot = lowest_slot(ended);
      const Tick begin{static_cast<std::int64_t>(origin + begins_[slot])};
      *out = {.track = lane_.tracks[slot], .stretch = {.begin = begin, .end = end}, .cycle = Cycles{begins_[slot]}};
      out += 1 - slot / trace_slots;
    } while ((ended &= ended - 1) != 0);
    const SlotMask high = burst.mask & drawn_slots;
    SlotMask begun = high & ~(std::exchange(open, high) & burst.continued);
    do {
      begins_[lowest_slot(begun)] = burst.first_high();
    } while ((begun &= begun - 1) != 0);
    last_high_ = burst.last_high();
  };
  for (std::size_t part = 0; part < frames.size(); ++part) frames.for_each(part, add);
  open_ = open;
  batch_.keep(out);
}

}  // namespace aieutil::trace
