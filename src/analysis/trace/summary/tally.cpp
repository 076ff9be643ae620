#include "analysis/trace/summary/tally.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace aieutil::trace {
namespace {

/// A table this small is not charged for. It holds every length once lengths keep only their top bit.
constexpr std::size_t free_table_size = 128;
constexpr std::uint64_t most_bins = 48;

/// Adds the count, the total and the extremes.
void add_to(Durations& sum, const Durations& part) {
  if (part.count == 0) return;
  sum.min = sum.count == 0 ? part.min : std::min(sum.min, part.min);
  sum.max = std::max(sum.max, part.max);
  sum.count += part.count;
  sum.total += part.total;
}

Durations of_one_length(std::uint64_t length, std::uint64_t count) {
  return {.count = count, .total = Cycles{length * count}, .min = Cycles{length}, .max = Cycles{length}};
}

}  // namespace

bool Tally::grow() {
  const std::size_t size = 2 * table_.size();
  if (size > free_table_size && !allowance_->take(table_.size() * sizeof(Entry))) return false;
  --hash_shift_;
  for (const Entry& entry : std::exchange(table_, std::vector<Entry>(size))) {
    if (entry.count != 0) place_of(entry.key) = entry;
  }
  return true;
}

bool Tally::add_new(std::uint64_t key, std::uint64_t count) {
  // A table that costs nothing is kept emptier, so that a search seldom takes a second step.
  const std::size_t most = table_.size() < free_table_size ? table_.size() / 8 : 3 * table_.size() / 4;
  if (used_ >= most && !grow()) return false;
  place_of(key) = {.key = key, .count = count};
  ++used_;
  return true;
}

std::vector<Tally::Entry> Tally::entries() const {
  std::vector<Entry> entries;
  entries.reserve(used_);
  std::ranges::copy_if(table_, std::back_inserter(entries), [](const Entry& entry) { return entry.count != 0; });
  std::ranges::sort(entries, {}, &Entry::key);
  return entries;
}

void Tally::clear() {
  std::ranges::fill(table_, Entry{});
  used_ = 0;
}

std::uint64_t Distribution::rounded(std::uint64_t length) const {
  const int dropped = std::max(64 - std::countl_zero(length) - significant_bits_, 0);
  return length >> dropped << dropped;
}

void Distribution::coarsen() {
  const std::vector<Tally::Entry> entries = tally_.entries();
  significant_bits_ = std::max(std::min(significant_bits_, 64 - std::countl_zero(entries.back().key)) - 1, 1);
  tally_.clear();
  for (const Tally::Entry& entry : entries) std::ignore = tally_.add(rounded(entry.key), entry.count);
}

Durations Distribution::exact() const {
  Durations figures = exact_;
  if (significant_bits_ < 64) return figures;
  for (const Tally::Entry& entry : tally_.entries()) add_to(figures, of_one_length(entry.key, entry.count));
  return figures;
}

void Distribution::add_rounded(std::uint64_t length, std::uint64_t count) {
  if (significant_bits_ == 64) exact_ = exact();
  add_to(exact_, of_one_length(length, count));
  while (!tally_.add(rounded(length), count)) coarsen();
}

Durations Distribution::durations_of(const std::vector<const Distribution*>& parts) {
  Durations durations;
  std::vector<Tally::Entry> entries;
  int significant_bits = 64;
  for (const Distribution* part : parts) {
    add_to(durations, part->exact());
    std::ranges::copy(part->tally_.entries(), std::back_inserter(entries));
    significant_bits = std::min(significant_bits, part->significant_bits_);
  }
  std::ranges::sort(entries, {}, &Tally::Entry::key);
  const Spread spread = spread_of(entries);
  durations.median = std::max(Cycles{spread.median}, durations.min);
  durations.p99 = std::max(Cycles{spread.p99}, durations.min);
  if (significant_bits < 64) durations.error_percent = std::ldexp(100, 1 - significant_bits);
  const std::uint64_t width = (durations.max - durations.min).value / most_bins + 1;
  for (const Tally::Entry& entry : entries) {
    const Cycles first =
        durations.min + Cycles{(std::max(Cycles{entry.key}, durations.min) - durations.min).value / width * width};
    if (durations.bins.empty() || durations.bins.back().first != first)
      durations.bins.push_back({.first = first, .last = std::min(first + Cycles{width - 1}, durations.max)});
    durations.bins.back().count += entry.count;
  }
  return durations;
}

}  // namespace aieutil::trace
