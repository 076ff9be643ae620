#pragma once

#include "profile/report.hpp"

namespace aieutil::profile {

/// Streams are 32 bits wide, and move at most one word in a cycle.
constexpr std::uint64_t word_bytes = 4;

/// Adds the figures that follow from an entry's counts.
void derive_from_counts(ProfileEntry& entry, const std::optional<Clock>& clock);

/// Adds a port's rate in the part of the window in which the graph ran.
void derive_from_run(ProfileEntry& entry, const std::optional<GraphRun>& run, const std::optional<Clock>& clock);
/// `start_to_bytes_transferred`: the cycles from the first word to the last.
void derive_from_transfer(ProfileEntry& entry, std::optional<std::uint64_t> bytes_requested,
                          std::optional<Cycles> cycles, const std::optional<Clock>& clock);

void derive_from_latency(ProfileEntry& entry, std::optional<Cycles> latency, bool estimated,
                         const std::optional<Clock>& clock);

/// A byte count is met by whole words.
[[nodiscard]] constexpr std::uint64_t words_for(std::uint64_t bytes) {
  return bytes / word_bytes + (bytes % word_bytes != 0 || bytes == 0 ? 1 : 0);
}

}  // namespace aieutil::profile
