#pragma once

#include "formats/trace/burst.hpp"

namespace aieutil::trace {

/// A batch of Event-Time frames in outline. A part is one frame, or all those of one word.
struct Parts {
  /// Loops go by whole vectors, so they may touch this many.
  static constexpr std::size_t room = frames_per_batch + 40;

  /// What any of a part's frames has.
  alignas(32) std::array<PartSlots, room> slots{};
  /// The cycle before each part; at `size`, the last cycle of all.
  std::array<std::uint64_t, room> after{};
  std::size_t size = 0;
  PartSlots all_slots = 0;
};

/// The same as `SlotSums`, for no more than a batch.
struct BatchSums {
  using Four [[gnu::vector_size(16)]] = std::uint32_t;

  /// Slots 0 to 3, and 4 to 7.
  std::array<Four, 2> high{};
  std::array<Four, 2> continued{};
};

/// A number for each slot.
using BySlot [[gnu::vector_size(16)]] = std::int16_t;

/// Where in a range each slot is high first and last, as an index of a part. It is outside the range if never.
struct SlotBounds {
  BySlot first{};
  BySlot last{};
};

/// Cycles, for each slot.
struct SlotSums {
  std::array<std::uint64_t, trace_slots> high{};
  /// High cycles that begin no interval.
  std::array<std::uint64_t, trace_slots> continued{};

  void add(const BatchSums& sums) {
#pragma GCC unroll 8
    for (unsigned slot = 0; slot < trace_slots; ++slot) {
      high[slot] += sums.high[slot / 4][slot % 4];
      continued[slot] += sums.continued[slot / 4][slot % 4];
    }
  }
  void add(const Burst& burst) {
    for_each_slot(burst.mask, [&](unsigned slot) { high[slot] += burst.count; });
    for_each_slot(burst.continued, [&](unsigned slot) { continued[slot] += burst.count; });
  }
};

}  // namespace aieutil::trace
