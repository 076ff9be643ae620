#pragma once

#include <cstdint>
#include <vector>

#include "analysis/trace/trace_report.hpp"
#include "base/spread.hpp"

namespace aieutil::trace {

/// Memory that all the streams of one analysis share, so that its total is bounded whatever the trace holds.
class Allowance {
 public:
  explicit Allowance(std::size_t bytes) : left_(bytes) {}

  /// Takes nothing unless it can take all.
  [[nodiscard]] bool take(std::size_t bytes) {
    if (bytes > left_) return false;
    left_ -= bytes;
    return true;
  }
  void give_back(std::size_t bytes) { left_ += bytes; }

 private:
  std::size_t left_;
};

/// Counts by key, in a hash table that grows while the allowance lasts.
class Tally {
 public:
  using Entry = Counted;

  explicit Tally(Allowance& allowance) : allowance_(&allowance) {}

  /// False, with nothing added, if the key is new and there is no room for it. `count` is not 0.
  [[nodiscard]] bool add(std::uint64_t key, std::uint64_t count);
  /// In order of key.
  [[nodiscard]] std::vector<Entry> entries() const;
  /// Keeps the room.
  void clear();

 private:
  [[nodiscard]] Entry& place_of(std::uint64_t key);
  [[nodiscard]] bool grow();

  Allowance* allowance_;
  std::vector<Entry> table_;
  std::size_t used_ = 0;
};

/// Lengths in cycles. The percentiles are exact until the allowance runs out; lengths then lose their low bits.
class Distribution {
 public:
  explicit Distribution(Allowance& allowance) : tally_(allowance) {}

  void add(Cycles length, std::uint64_t count = 1);
  [[nodiscard]] Durations durations() const;

 private:
  [[nodiscard]] std::uint64_t rounded(std::uint64_t length) const;
  void coarsen();

  Tally tally_;
  Durations exact_;
  int significant_bits_ = 64;
};

}  // namespace aieutil::trace
