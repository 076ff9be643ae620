#pragma once

#include <cstdint>

namespace aieutil::trace {

/// Cycles in which a core showed each of these.
template <typename Count>
struct ActivityOf {
  Count vector = 0;
  Count memory = 0;
  Count stream = 0;
  Count cascade = 0;
};
using Activity = ActivityOf<std::uint64_t>;

template <typename Count>
constexpr Activity& operator+=(Activity& sum, const ActivityOf<Count>& part) {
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
