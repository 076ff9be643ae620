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

constexpr Activity& operator+=(Activity& sum, const Activity& part) {
  sum.vector += part.vector;
  sum.memory += part.memory;
  sum.stream += part.stream;
  sum.cascade += part.cascade;
  return sum;
}

}  // namespace aieutil::trace
