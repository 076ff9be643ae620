#include "timestamps/pairing.hpp"

#include <algorithm>
#include <map>

namespace aieutil::timestamps {

Pairing pair_stamps(const StampBuffer& buffer) {
  // Ascend's counter is never reset, so the stamps of one core belong in its order, however a log has mixed them.
  std::vector<Stamp> sorted;
  if (buffer.vendor == Vendor::ascend && buffer.core && !std::ranges::is_sorted(buffer.stamps, {}, &Stamp::cycle)) {
    sorted = buffer.stamps;
    std::ranges::stable_sort(sorted, {}, &Stamp::cycle);
  }
  Pairing pairing;
  std::map<std::pair<std::uint32_t, std::uint64_t>, const Stamp*> open;
  for (const Stamp& stamp : sorted.empty() ? buffer.stamps : sorted) {
    // Where no core is named, the time of the kernel's entry is all that tells cores and launches apart.
    const Stamp*& opening = open[{stamp.id, buffer.core ? 0 : stamp.entry.value_or(0)}];
    if (opening != nullptr && opening->cycle <= stamp.cycle) {
      pairing.spans.push_back({.id = stamp.id, .begin = opening->cycle, .end = stamp.cycle});
      opening = nullptr;
      continue;
    }
    if (opening != nullptr) pairing.unpaired.push_back(*opening);
    opening = &stamp;
  }
  for (const auto& entry : open) {
    if (entry.second != nullptr) pairing.unpaired.push_back(*entry.second);
  }
  return pairing;
}

Spread spread_of(std::span<std::uint64_t> lengths) {
  std::ranges::sort(lengths);
  return {.min = lengths.front(),
          .median = lengths[nearest_rank(lengths.size(), 50) - 1],
          .p99 = lengths[nearest_rank(lengths.size(), 99) - 1],
          .max = lengths.back()};
}

}  // namespace aieutil::timestamps
