#pragma once

#include <cstdint>
#include <set>

namespace aieutil {

/// The kinds of reading that a capture can hold.
enum class Part : std::uint8_t {
  errors,
  profile,
  trace,
  timestamps,
  host_spans,
  state,
  progress,
  platform,
  clocks,
  design
};
using Parts = std::set<Part>;

}  // namespace aieutil
