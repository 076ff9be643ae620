#include "formats/trace/frame_columns.hpp"

#include <algorithm>

#include "formats/trace/frame_layout.hpp"
#include "formats/trace/lanes.hpp"
#include "formats/trace/word_splitter.hpp"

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
[[gnu::always_inline]] inline SignedWords is_from_layout(const Words& frames, std::size_t layout) {
  // Processors compare signed numbers, so both sides are moved down by 2^31.
  constexpr std::uint32_t top_bit = 1U << 31;
  return SignedWords(frames ^ top_bit) > static_cast<std::int32_t>((frame_layouts[layout].first << 24 ^ top_bit) - 1);
}

constexpr std::size_t front = FrameColumns::front;

/// Leaves the events of repeats 0.
[[gnu::always_inline]] inline void read_fields(FrameColumns* columns, std::size_t size) {
  for (std::size_t at = 0; at < size; at += lanes::width) {
    const Words frames = lanes::load(&columns->frames[at]);
    SignedWords layout{};
#pragma GCC unroll 8
    for (std::size_t next = 1; next < frame_layouts.size(); ++next) layout -= is_from_layout(frames, next);
    const Words place = Words(layout) * 4;
    const Words slots = frames << (opcode_bits >> place & 15);
    const Words mask = is_from_layout(frames, first_layout_with_mask) ? slots >> 24 : (Words{} + 1) << (slots >> 29);
    const Words number =
        frames << (bits_before_number >> place & 15) >> (half_the_bits_beside_number >> place & 15) * 2;
    const SignedWords is_repeat = is_from_layout(frames, first_repeat_layout);
    lanes::store(&columns->events[front + at], ((number + 1) << 8 | mask) & ~Words(is_repeat));
    lanes::store(&columns->counts[at], is_repeat ? number : Words{} + 1);
  }
}

/// Gives each repeat the event before it. Repeats may follow each other, so each pass looks twice as far back.
[[gnu::always_inline]] inline void fill_in_repeats(FrameColumns* columns, std::size_t size) {
  std::uint32_t* const events = &columns->events[front];
  const std::size_t vectors = (size + lanes::width - 1) / lanes::width;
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

[[gnu::always_inline]] inline void follow_time(FrameColumns* columns, std::size_t size, Parts* parts) {
  Words all_slots{};
  for (std::size_t at = 0; at < size; at += lanes::width) {
    const Words events = lanes::load(&columns->events[front + at]);
    const Words mask = events & 0xFF;
    const Words period = events >> 8;
    const Words before = lanes::load(&columns->events[front + at - 1]) & 0xFF;
    const Words continued = mask & before & Words(period == 1);
    // As in `part_slots`.
    const Words slots = mask | ((mask | before) ^ continued) << edges_shift | continued << continued_shift;
    all_slots |= slots;
    lanes::store(&parts->slots[at], slots);
    // The frames have been read, so their lengths can take their place.
    lanes::store(&columns->frames[at], lanes::load(&columns->counts[at]) * period);
  }
  parts->size = size;
  parts->all_slots = lanes::union_of(all_slots);
  std::uint64_t cycle = parts->after[0];
  for (std::size_t at = 0; at < size; at += 8) {
#pragma GCC unroll 8
    for (std::size_t step = 0; step < 8; ++step) parts->after[at + step + 1] = cycle += columns->frames[at + step];
  }
}

[[gnu::always_inline]] inline void decode_columns(FrameColumns* columns, std::size_t size, Parts* parts) {
  lanes::store(&columns->frames[size], Words{} + empty_event_frame);
  read_fields(columns, size);
  fill_in_repeats(columns, size);
  follow_time(columns, size, parts);
}

/// Calls `take(slots, counts)` for each vector of the range. The counts past its end are 0.
template <typename Take>
[[gnu::always_inline]] inline void for_each_vector(const FrameColumns* columns, const Parts* parts, PartRange range,
                                                   Take take) {
  std::size_t at = range.first;
  for (; at + lanes::width <= range.end; at += lanes::width)
    take(lanes::load(&parts->slots[at]), lanes::load(&columns->counts[at]));
  take(lanes::load(&parts->slots[at]), lanes::load(&columns->counts[at]) & lanes::first(range.end - at));
}

[[gnu::always_inline]] inline void sum_counted(const FrameColumns* columns, const Parts* parts, PartRange range,
                                               Watch watch, CountedCycles* cycles) {
  std::array<Words, 4> sums{};
  const std::array deciding{watch.deciding(0), watch.deciding(1), watch.deciding(2), watch.deciding(3)};
  for_each_vector(
      columns, parts, range, [&](const Words& slots, const Words& counts) __attribute__((always_inline)) {
#pragma GCC unroll 4
        for (std::size_t index = 0; index < sums.size(); ++index)
          sums[index] += counts & Words((slots & deciding[index]) == watch.counted[index]);
      });
#pragma GCC unroll 4
  for (std::size_t index = 0; index < sums.size(); ++index) {
    if (watch.counted[index] != 0) (*cycles)[index] += lanes::sum_of(sums[index]);
  }
}

/// 32 parts to a word.
[[gnu::always_inline]] inline void mark_parts(const Parts* parts, PartRange range, PartSlots wanted,
                                              std::uint32_t* marks) {
  for (std::size_t first = range.first / 32 * 32; first < range.end; first += 32) {
    Words others{};
#pragma GCC unroll 8
    for (unsigned at = 0; at < 32; at += lanes::width)
      others |=
          ((Words{} + (1U << at)) << lanes::indices()) & Words((lanes::load(&parts->slots[first + at]) & wanted) == 0);
    marks[first / 32] = ~lanes::union_of(others);
  }
}

/// A frame has at most 1,023 high cycles, so the sum of this many in one lane fits in 16 bits.
constexpr std::size_t most_vectors_summed = 64;

[[gnu::always_inline]] inline void sum_slots(const FrameColumns* columns, const Parts* parts, PartRange range,
                                             BatchSums* sums) {
  std::array<HalfWords, trace_slots> by_slot{};
  for_each_vector(
      columns, parts, range, [&](const Words& both, const Words& counts) __attribute__((always_inline)) {
        const auto slots = HalfWords(both);
        const auto twice = HalfWords(counts | counts << 16);
#pragma GCC unroll 8
        for (unsigned slot = 0; slot < trace_slots; ++slot) {
          // A slot's bit, moved to one of the top four places, is more than any count. So the lesser of the two is the
          // count where the bit is set, and 0 elsewhere.
          const HalfWords bit = (slot < 4 ? slots << 12 : slots << 8) & static_cast<std::uint16_t>(0x1000U << slot % 4);
          by_slot[slot] += bit < twice ? bit : twice;
        }
      });
#pragma GCC unroll 8
  for (unsigned slot = 0; slot < trace_slots; ++slot) {
    sums->high[slot / 4][slot % 4] += lanes::sum_of(Words(by_slot[slot]) & 0xFFFF);
    sums->continued[slot / 4][slot % 4] += lanes::sum_of(Words(by_slot[slot]) >> 16);
  }
}

}  // namespace

std::size_t FrameColumns::read(std::span<const std::uint32_t> words, FrameState& state, Parts& parts) {
  const Taken taken = split_words(words, frames.data());
  events[front - 1] = state.last_event;
  lanes::run<decode_columns>(this, taken.frames, &parts);
  state = {.cycle = parts.after[parts.size], .last_event = events[front - 1 + parts.size]};
  return taken.words;
}

BatchSums FrameColumns::sums_of(const Parts& parts, PartRange range) const {
  BatchSums sums;
  constexpr std::size_t most = most_vectors_summed * lanes::width;
  for (std::size_t at = range.first; at < range.end; at += most)
    lanes::run<sum_slots>(this, &parts, PartRange{at, std::min(at + most, range.end)}, &sums);
  return sums;
}

void FrameColumns::mark(const Parts& parts, PartRange range, PartSlots wanted, Marks& marks) {
  lanes::run<mark_parts>(&parts, range, wanted, marks.data());
  marks[(range.end + 31) / 32] = ~0U;
}

void FrameColumns::count(const Parts& parts, PartRange range, Watch watch, CountedCycles& cycles) const {
  if (std::bit_cast<std::uint32_t>(watch.counted) != 0) lanes::run<sum_counted>(this, &parts, range, watch, &cycles);
}

}  // namespace aieutil::trace
