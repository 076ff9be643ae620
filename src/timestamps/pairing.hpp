#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "timestamps/stamp_log.hpp"

namespace aieutil::timestamps {

struct StampSpan {
  std::uint32_t id = 0;
  Cycles begin;
  Cycles end;
};

struct Pairing {
  /// In the order in which they closed.
  std::vector<StampSpan> spans;
  std::vector<Stamp> unpaired;
};

/// The first stamp of an id opens a span, the second closes it, the third opens the next. No span crosses from one
/// buffer to another, nor a point where the counter went back.
[[nodiscard]] Pairing pair_stamps(const StampBuffer& buffer);

/// Percentiles by nearest rank, so each figure is a length that occurred.
struct Spread {
  std::uint64_t min = 0;
  std::uint64_t median = 0;
  std::uint64_t p99 = 0;
  std::uint64_t max = 0;
};

/// The place, from 1, of a percentile among `count` sorted values.
[[nodiscard]] constexpr std::uint64_t nearest_rank(std::uint64_t count, unsigned percent) {
  return (count * percent + 99) / 100;
}

/// Sorts `lengths`, of which there is at least one.
[[nodiscard]] Spread spread_of(std::span<std::uint64_t> lengths);

}  // namespace aieutil::timestamps
