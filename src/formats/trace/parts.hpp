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

/// Cycles, for each slot.
struct SlotSums {
  std::array<std::uint64_t, trace_slots> high{};
  /// High cycles that begin no interval.
  std::array<std::uint64_t, trace_slots> continued{};

  void add(const Burst& burst) {
    for_each_slot(burst.mask, [&](unsigned slot) { high[slot] += burst.count; });
    for_each_slot(burst.continued, [&](unsigned slot) { continued[slot] += burst.count; });
  }
};

}  // namespace aieutil::trace
