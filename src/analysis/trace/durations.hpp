#pragma once

#include <cstdint>

#include <vector>

#include "base/units.hpp"

namespace aieutil::trace {

/// So many of the lengths are from `first` to `last`.
struct LengthBin {
  Cycles first;
  Cycles last;
  std::uint64_t count = 0;
};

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
  /// A histogram from `min` to `max`, without its empty bins.
  std::vector<LengthBin> bins;

  [[nodiscard]] double mean() const {
    return count == 0 ? 0 : static_cast<double>(total.value) / static_cast<double>(count);
  }
};

}  // namespace aieutil::trace
