#pragma once

#include <cstdint>
#include <span>

namespace aieutil {

/// Percentiles are by nearest rank, so each figure is a value that occurred.
struct Spread {
  std::uint64_t min = 0;
  std::uint64_t median = 0;
  std::uint64_t p99 = 0;
  std::uint64_t max = 0;
};

/// A value and how often it occurred.
struct Counted {
  std::uint64_t key = 0;
  std::uint64_t count = 0;
};

/// `sorted` is in order of key, and may hold a key more than once. All figures are 0 if it is empty.
[[nodiscard]] constexpr Spread spread_of(std::span<const Counted> sorted) {
  if (sorted.empty()) return {};
  std::uint64_t total = 0;
  for (const Counted& entry : sorted) total += entry.count;
  const auto percentile = [&](unsigned percent) {
    auto entry = sorted.begin();
    for (std::uint64_t seen = entry->count; seen < (total * percent + 99) / 100;) seen += (++entry)->count;
    return entry->key;
  };
  return {.min = sorted.front().key, .median = percentile(50), .p99 = percentile(99), .max = sorted.back().key};
}

}  // namespace aieutil
