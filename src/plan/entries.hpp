#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/plan.hpp"
#include "plan/claims.hpp"

namespace aieutil::plan {

/// The events to count for one claim, with its ports and channels filled in.
[[nodiscard]] PlanEntry profile_entry(const Claim& claim, const Job& job);
/// The profile entries for the claims that won, in order of unit, with inputs before outputs.
[[nodiscard]] std::vector<PlanEntry> entries_of(const std::map<Unit, std::vector<Claim>>& held, const Job& job);

/// Adds an entry for each end of each latency, after the others. As in XRT, they replace other entries on their tiles.
void add_latencies(ProfilePlan& profile, std::span<const LatencyRequest> requests, Locator& locator, const Job& job);

/// Arms the watchpoints and locks that the profile's entries count, narrows their group events to those, and notes
/// which are left unarmed.
void add_watches(ProfilePlan& profile, std::span<const WatchRequest> requests, Locator& locator, const Job& job);

}  // namespace aieutil::plan
