#include "formats/trace/bursts.hpp"

#include <algorithm>
#include <utility>

#include "formats/trace/frame_layout.hpp"
#include "formats/trace/lanes.hpp"

namespace aieutil::trace {
namespace {

using lanes::HalfWords;
using lanes::SignedWords;
using lanes::Words;

/// A table in one word, which a shift looks up in every lane at once: four bits for each of `frame_layouts`.
template <typename Figure>
constexpr std::uint32_t by_layout(Figure figure) {
  std::uint32_t table = 0;
  for (std::size_t index = 0; index < frame_layouts.size(); ++index) table |= figure(frame_layouts[index]) << 4 * index;
  return table;
}
constexpr std::uint32_t opcode_bits = by_layout([](FrameLayout layout) { return layout.opcode_bits; });
constexpr std::uint32_t bits_before_number =
    by_layout([](FrameLayout layout) { return layout.opcode_bits + layout.slot_bits; });
constexpr std::uint32_t half_the_bits_beside_number =
    by_layout([](FrameLayout layout) { return (32 - layout.number_bits()) / 2; });
constexpr std::size_t first_layout_with_mask = 3;
constexpr std::size_t first_repeat_layout = 6;

/// Fills the last vector. It is no repeat, and has no slot.
constexpr std::uint32_t empty_event_frame = 0xC0000000;

/// All ones where the frame's layout is that one or a later one.
[[gnu::always_inline]] inline SignedWords is_from_layout(Words frames, std::size_t layout) {
  // Processors compare signed numbers, so both sides are moved down by 2^31.
  constexpr std::uint32_t top_bit = 1U << 31;
  return SignedWords(frames ^ top_bit) > static_cast<std::int32_t>((frame_layouts[layout].first << 24 ^ top_bit) - 1);
}

/// Calls `take(index, kept)` for each vector of the range. `kept` is all ones in the lanes that lie within it.
template <typename Take>
[[gnu::always_inline]] inline void for_each_vector(BurstRange range, Take take) {
  std::size_t at = range.first;
  for (; at + lanes::width <= range.end; at += lanes::width) take(at, ~Words{});
  if (at < range.end) take(at, lanes::first(range.end - at));
}

}  // namespace

/// Leaves the events of repeats 0.
[[gnu::always_inline]] inline void Bursts::read_fields() {
  for (std::size_t at = 0, size = size_; at < size; at += lanes::width) {
    const Words frames = lanes::load(&frames_[at]);
    SignedWords layout{};
#pragma GCC unroll 8
    for (std::size_t next = 1; next < frame_layouts.size(); ++next) layout -= is_from_layout(frames, next);
    const Words place = Words(layout) * 4;
    const Words slots = frames << (opcode_bits >> place & 15);
    const Words mask = is_from_layout(frames, first_layout_with_mask) ? slots >> 24 : 1U << (slots >> 29);
    const Words number = frames << (bits_before_number >> place & 15) >> (half_the_bits_beside_number >> place & 15) * 2;
    const SignedWords is_repeat = is_from_layout(frames, first_repeat_layout);
    lanes::store(&events_[front + at], ((number + 1) << 8 | mask) & ~Words(is_repeat));
    lanes::store(&counts_[at], is_repeat ? number : Words{} + 1);
  }
}

/// Gives each repeat the event before it. Repeats may follow each other, so each pass looks twice as far back.
[[gnu::always_inline]] inline void Bursts::fill_in_repeats() {
  std::uint32_t* const events = &events_[front];
  const std::size_t vectors = (size_ + lanes::width - 1) / lanes::width;
  for (std::size_t distance = 1;; distance *= 2) {
    Words missing{};
    // The first `distance` - 1 are already within reach of the event that came last.
    for (std::size_t vector = vectors; vector-- > (distance - 1) / lanes::width;) {
      std::uint32_t* const here = events + vector * lanes::width;
      Words filled = lanes::load(here);
      filled |= lanes::load(here - distance) & Words(filled == 0);
      lanes::store(here, filled);
      missing |= Words(filled == 0);
    }
    if (lanes::union_of(missing) == 0) return;
  }
}

[[gnu::always_inline]] inline void Bursts::follow_time(std::uint64_t cycle) {
  Words all_slots{};
  for (std::size_t at = 0, size = size_; at < size; at += lanes::width) {
    const Words events = lanes::load(&events_[front + at]);
    const Words counts = lanes::load(&counts_[at]);
    const Words mask = events & 0xFF;
    const Words period = events >> 8;
    const Words continued = mask & lanes::load(&events_[front + at - 1]) & Words(period == 1);
    all_slots |= mask;
    lanes::store(&slots_[at], mask | continued << 16);
    lanes::store(&counts_[at], counts | counts << 16);
    // The frames have been read, so their lengths can take their place.
    lanes::store(&frames_[at], counts * period);
  }
  all_slots_ = lanes::union_of(all_slots);
  cycles_[0] = cycle;
  for (std::size_t at = 0, size = size_; at < size; at += front) {
#pragma GCC unroll 8
    for (std::size_t step = 0; step < front; ++step) cycles_[at + step + 1] = cycle += frames_[at + step];
  }
}

void Bursts::decode(FrameState& state) {
  size_ = std::exchange(queued_, 0);
  events_[front - 1] = (state.idle + 1) << 8 | state.mask;
  lanes::run([this, cycle = state.cycle] {
    lanes::store(&frames_[size_], Words{} + empty_event_frame);
    read_fields();
    fill_in_repeats();
    follow_time(cycle);
  });
  const Burst last = (*this)[size_ - 1];
  state = {.cycle = after(size_), .idle = static_cast<std::uint32_t>(last.idle), .mask = last.mask};
}

std::size_t Bursts::reaching(std::uint64_t cycle, std::size_t first) const {
  if (after(size_) < cycle) return size_;
  const std::uint64_t* const last_cycles = &cycles_[1];
  return static_cast<std::size_t>(std::lower_bound(last_cycles + first, last_cycles + size_, cycle) - last_cycles);
}

void Bursts::select(Selection& selection, BurstRange range, SlotMask high, SlotMask continued) const {
  lanes::run([this, words = selection.words_.data(), range, wanted = high | continued << 16] {
    std::size_t word = range.first / 32;
    for (; 32 * word < range.end; ++word) {
      Words bits{};
#pragma GCC unroll 8
      for (unsigned at = 0; at < 32; at += lanes::width)
        bits |= (1U << at << lanes::indices()) & Words((lanes::load(&slots_[32 * word + at]) & wanted) == 0);
      words[word] = ~lanes::sum_of(bits);
    }
    words[word] = ~0U;
    words[range.end / 32] |= ~0U << range.end % 32;
  });
}

std::uint64_t Bursts::cycles_with(BurstRange range, SlotMask high, SlotMask among) const {
  return lanes::run([this, range, high, among] {
    Words sum{};
    for_each_vector(range, [&](std::size_t at, const Words& kept) __attribute__((always_inline)) {
      sum += lanes::load(&counts_[at]) >> 16 & kept & Words((lanes::load(&slots_[at]) & among) == high);
    });
    return lanes::sum_of(sum);
  });
}

void SlotSums::add(const Bursts& bursts, BurstRange range) {
  while (range.first < range.end) {
    if (vectors_ == most_vectors) carry();
    const BurstRange part{range.first, std::min(range.end, range.first + (most_vectors - vectors_) * lanes::width)};
    lanes::run([this, &bursts, part] {
      std::array<HalfWords, trace_slots> sums;  // NOLINT(*-member-init)
#pragma GCC unroll 8
      for (unsigned slot = 0; slot < trace_slots; ++slot) sums[slot] = HalfWords(lanes::load(recent_[slot].data()));
      for_each_vector(part, [&](std::size_t at, const Words& kept) __attribute__((always_inline)) {
        const auto slots = HalfWords(lanes::load(&bursts.slots_[at]));
        const auto counts = HalfWords(lanes::load(&bursts.counts_[at]) & kept);
#pragma GCC unroll 8
        for (unsigned slot = 0; slot < trace_slots; ++slot) {
          // A slot's bit, moved to one of the top four places, is more than any count. So the lesser of the two is
          // the count where the slot is high, and 0 elsewhere.
          const HalfWords bit = (slot < 4 ? slots << 12 : slots << 8) & static_cast<std::uint16_t>(0x1000U << slot % 4);
          sums[slot] += bit < counts ? bit : counts;
        }
      });
#pragma GCC unroll 8
      for (unsigned slot = 0; slot < trace_slots; ++slot) lanes::store(recent_[slot].data(), Words(sums[slot]));
    });
    vectors_ += (part.end - part.first + lanes::width - 1) / lanes::width;
    range.first = part.end;
  }
}

void SlotSums::add(const Burst& burst) {
  for_each_slot(burst.mask, [&](unsigned slot) { slots_[slot].cycles_high += burst.count; });
  for_each_slot(burst.continued, [&](unsigned slot) { slots_[slot].continued += burst.count; });
}

void SlotSums::carry() {
  lanes::run([this] {
    for (unsigned slot = 0; slot < trace_slots; ++slot) {
      const Words sums = lanes::load(recent_[slot].data());
      slots_[slot].cycles_high += lanes::sum_of(sums & 0xFFFF);
      slots_[slot].continued += lanes::sum_of(sums >> 16);
      lanes::store(recent_[slot].data(), Words{});
    }
  });
  vectors_ = 0;
}

SlotSums::Slots SlotSums::take() {
  if (vectors_ != 0) carry();
  return std::exchange(slots_, {});
}

}  // namespace aieutil::trace
