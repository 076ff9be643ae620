#pragma once

#include <span>

#include "model/plan.hpp"
#include "plan/claims.hpp"

namespace aieutil::plan {

/// Adds an entry for each end of each latency, after the others. As in XRT, they replace other entries on their tiles.
void add_latencies(ProfilePlan& profile, std::span<const LatencyRequest> requests, Locator& locator, const Job& job);

}  // namespace aieutil::plan
