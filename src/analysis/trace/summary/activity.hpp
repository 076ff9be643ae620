#pragma once

#include <utility>

#include "formats/trace/burst.hpp"

namespace aieutil::trace {

/// Cycles in which a core showed each of these.
struct Activity {
  CountedCycles cycles{};

  [[nodiscard]] std::uint64_t vector() const { return cycles[0]; }
  [[nodiscard]] std::uint64_t stream() const { return cycles[1]; }
  [[nodiscard]] std::uint64_t cascade() const { return cycles[2]; }
  [[nodiscard]] std::uint64_t memory() const { return cycles[3]; }

  /// Adds all of `other`, and leaves that empty.
  void take(Activity& other) {
#pragma GCC unroll 4
    for (std::size_t kind = 0; kind < cycles.size(); ++kind) cycles[kind] += std::exchange(other.cycles[kind], 0);
  }
};

}  // namespace aieutil::trace
