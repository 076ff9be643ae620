#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "arch/module_registers.hpp"

namespace aieutil::trace {

/// Bit n is slot n.
using SlotMask = std::uint32_t;
constexpr std::size_t slot_masks = 256;

/// Calls `take(slot)` for each, lowest first.
template <typename Take>
[[gnu::always_inline]] inline void for_each_slot(SlotMask slots, Take take) {
  for (; slots != 0; slots &= slots - 1) take(static_cast<unsigned>(std::countr_zero(slots)));
}

/// What one Event-Time frame says: `count` times over, all slots are low for `idle` cycles and then those in `mask`
/// are high for one. Cycles count from the run's Start, which is cycle 0. These are plain numbers for speed's sake.
struct Burst {
  /// The cycle before its first.
  std::uint64_t after = 0;
  std::uint64_t idle = 0;
  /// May be 0.
  std::uint64_t count = 0;
  SlotMask mask = 0;
  /// The slots whose every high cycle here directly follows another.
  SlotMask continued = 0;

  [[nodiscard]] constexpr std::uint64_t period() const { return idle + 1; }
  [[nodiscard]] constexpr std::uint64_t first_high() const { return after + period(); }
  [[nodiscard]] constexpr std::uint64_t last_high() const { return after + count * period(); }
};

/// An event's period, which is its idle cycles and one, above its mask in the low byte. It is never 0.
using PackedEvent = std::uint32_t;

[[nodiscard]] constexpr PackedEvent pack_event(std::uint32_t idle, SlotMask mask) { return (idle + 1) << 8 | mask; }

/// The burst of `count` such events, in a frame that follows the event `before`.
[[nodiscard]] constexpr Burst burst_of(PackedEvent before, PackedEvent event, std::uint64_t count,
                                       std::uint64_t after) {
  return {.after = after,
          .idle = (event >> 8) - 1,
          .count = count,
          .mask = event & 0xFF,
          .continued = event >> 8 == 1 ? event & before & 0xFF : 0};
}

/// What the next frame builds on.
struct FrameState {
  std::uint64_t cycle = 0;
  PackedEvent last_event = pack_event(0, 0);
};

/// Three masks in one word: of the slots that are high, that begin or end an interval, and that are continued.
using PartSlots = std::uint32_t;
constexpr unsigned edges_shift = 8;
constexpr unsigned continued_shift = 16;

/// `before` is the mask of the frame before.
[[nodiscard]] constexpr PartSlots part_slots(SlotMask mask, SlotMask continued, SlotMask before) {
  return mask | ((mask | before) ^ continued) << edges_shift | continued << continued_shift;
}

/// What a listener wants of the frames. Each member is a mask of slots.
struct alignas(8) Watch {
  /// It is shown the bursts that have one of `high`, or continue one of `continued`.
  std::uint8_t high = 0;
  std::uint8_t continued = 0;
  /// Single slots whose high cycles are counted. For all but the first, a cycle does not count if an earlier one of
  /// those, or one of `overriding`, is high too.
  std::array<std::uint8_t, 4> counted{};
  std::uint8_t overriding = 0;
  std::uint8_t padding = 0;

  [[nodiscard]] constexpr bool shows(const Burst& burst) const {
    return ((burst.mask & high) | (burst.continued & continued)) != 0;
  }
  /// The slots that decide whether a cycle counts: of these, `counted[index]` alone must be high.
  [[nodiscard]] constexpr SlotMask deciding(std::size_t index) const {
    SlotMask slots = index == 0 ? counted[0] : overriding;
    for (; index != 0; --index) slots |= counted[index];
    return slots;
  }
  [[nodiscard]] constexpr std::uint64_t cycles_counted(std::size_t index, const Burst& burst) const {
    return counted[index] != 0 && (burst.mask & deciding(index)) == counted[index] ? burst.count : 0;
  }
};
/// For each of `Watch::counted`.
using CountedCycles = std::array<std::uint64_t, 4>;

/// The indices from `first` up to but not including `end`.
struct PartRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

/// The most words that are decoded together. Whole vectors are read, so the `words_past_batch` after them must exist.
constexpr std::size_t words_per_batch = 224;
constexpr std::size_t words_past_batch = 8;
constexpr std::size_t frames_per_batch = 4 * words_per_batch;

}  // namespace aieutil::trace
