#pragma once

#include <map>
#include <vector>

#include "model/plan.hpp"
#include "plan/claims.hpp"

namespace aieutil::plan {

/// The events to count for one claim, with its ports and channels filled in.
[[nodiscard]] PlanEntry profile_entry(const Claim& claim, const Job& job);
/// The profile entries for the claims that won, in order of unit, with inputs before outputs.
[[nodiscard]] std::vector<PlanEntry> entries_of(const std::map<Unit, std::vector<Claim>>& held, const Job& job);

}  // namespace aieutil::plan
