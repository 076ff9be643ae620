#pragma once

#include <cstdint>

#include "base/units.hpp"

namespace aieutil::trace {

/// The percentiles are nearest-rank. All figures but the count mean nothing if the count is 0.
struct Durations {
  std::uint64_t count = 0;
  Cycles total;
  Cycles min;
  Cycles median;
  Cycles p99;
  Cycles max;
  /// Not 0 if there were too many different lengths to keep: median and p99 may then be low by this much.
  double error_percent = 0;

  [[nodiscard]] double mean() const {
    return count == 0 ? 0 : static_cast<double>(total.value) / static_cast<double>(count);
  }
};

}  // namespace aieutil::trace
