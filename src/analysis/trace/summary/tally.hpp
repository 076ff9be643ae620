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
  [[nodiscard, gnu::always_inline]] bool add(std::uint64_t key, std::uint64_t count) {
    Entry& entry = place_of(key);
    if (entry.count == 0) [[unlikely]]
      return add_new(key, count);
    entry.count += count;
    return true;
  }
  /// In order of key.
  [[nodiscard]] std::vector<Entry> entries() const;
  /// Keeps the room.
  void clear();

 private:
  static constexpr unsigned first_index_bits = 3;

  [[nodiscard, gnu::always_inline]] Entry& place_of(std::uint64_t key) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    std::size_t at = key * golden_ratio >> hash_shift_;
    while (table_[at].key != key && table_[at].count != 0) [[unlikely]] at = (at + 1) & (UINT64_MAX >> hash_shift_);
    return table_[at];
  }
  [[nodiscard]] bool add_new(std::uint64_t key, std::uint64_t count);
  [[nodiscard]] bool grow();

  Allowance* allowance_;
  std::vector<Entry> table_ = std::vector<Entry>(1U << first_index_bits);
  /// Leaves as many of a hash's top bits as an index has.
  unsigned hash_shift_ = 64 - first_index_bits;
  std::size_t used_ = 0;
};

/// Lengths in cycles. The percentiles are exact until the allowance runs out; lengths then lose their low bits.
class Distribution {
 public:
  explicit Distribution(Allowance& allowance) : tally_(allowance) {}

  [[gnu::always_inline]] void add(Cycles length, std::uint64_t count = 1) {
    if (significant_bits_ < 64 || !tally_.add(length.value, count)) [[unlikely]]
      add_rounded(length.value, count);
  }
  [[nodiscard]] Durations durations() const { return durations_of({this}); }
  /// Of all their lengths together.
  [[nodiscard]] static Durations durations_of(const std::vector<const Distribution*>& parts);

 private:
  [[nodiscard]] std::uint64_t rounded(std::uint64_t length) const;
  void add_rounded(std::uint64_t length, std::uint64_t count);
  [[nodiscard]] Durations exact() const;
  void coarsen();

  Tally tally_;
  /// Kept only once the tally has lost some bits; until then it says all.
  Durations exact_;
  int significant_bits_ = 64;
};

}  // namespace aieutil::trace
