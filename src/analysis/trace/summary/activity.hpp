#pragma once

#include <cstdint>

namespace aieutil::trace {

/// Cycles in which a core showed each of these.
struct Activity {
  std::uint64_t vector = 0;
  std::uint64_t memory = 0;
  std::uint64_t stream = 0;
  std::uint64_t cascade = 0;
};

/// The same for a few frames, as four numbers of 16 bits with `vector` lowest, so that one addition does all four.
using PackedActivity = std::uint64_t;

[[nodiscard]] constexpr PackedActivity pack(const Activity& activity) {
  return activity.vector | activity.memory << 16 | activity.stream << 32 | activity.cascade << 48;
}

[[nodiscard]] constexpr Activity unpack(PackedActivity packed) {
  return {.vector = packed & 0xFFFF,
          .memory = packed >> 16 & 0xFFFF,
          .stream = packed >> 32 & 0xFFFF,
          .cascade = packed >> 48};
}

constexpr Activity& operator+=(Activity& sum, const Activity& part) {
  sum.vector += part.vector;
  sum.memory += part.memory;
  sum.stream += part.stream;
  sum.cascade += part.cascade;
  return sum;
}

[[nodiscard]] constexpr Activity operator-(const Activity& later, const Activity& earlier) {
  return {.vector = later.vector - earlier.vector,
          .memory = later.memory - earlier.memory,
          .stream = later.stream - earlier.stream,
          .cascade = later.cascade - earlier.cascade};
}

}  // namespace aieutil::trace
