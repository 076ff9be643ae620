#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "formats/trace/timed_frames.hpp"

namespace aieutil::trace {

/// Event-Time figures, kept by mask and not by slot so that a frame costs the same however many slots it has.
struct MaskCounts {
  std::array<std::uint64_t, slot_masks> cycles_high{};
  /// High cycles that begin no interval.
  std::array<std::uint64_t, slot_masks> continued{};
  std::array<std::uint64_t, slot_masks> last_high{};

  /// `burst` is the latest of `times` that are alike.
  void add(const Burst& burst, std::uint64_t times = 1) {
    cycles_high[burst.mask] += burst.count * times;
    continued[burst.continued] += burst.count * times;
    last_high[burst.mask] = std::max(last_high[burst.mask], burst.last_high());
  }
};

}  // namespace aieutil::trace
