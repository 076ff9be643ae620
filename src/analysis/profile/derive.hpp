#pragma once

#include "analysis/profile/report.hpp"
#include "model/profile_setup.hpp"

namespace aieutil::profile {

/// Adds the figures that follow from an entry's counts.
void derive_from_counts(ProfileEntry& entry, const std::optional<Clock>& clock);

/// Adds a port's rate in the part of the window in which the graph ran.
void derive_from_run(ProfileEntry& entry, const std::optional<GraphRun>& run, const std::optional<Clock>& clock);
/// `start_to_bytes_transferred`: the cycles from the first word to the last.
void derive_from_transfer(ProfileEntry& entry, std::optional<std::uint64_t> bytes_requested,
                          std::optional<Cycles> cycles, const std::optional<Clock>& clock);

void derive_from_latency(ProfileEntry& entry, std::optional<Cycles> latency, bool estimated,
                         const std::optional<Clock>& clock);

}  // namespace aieutil::profile
