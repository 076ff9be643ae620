#pragma once

#include <map>
#include <vector>

#include "model/plan.hpp"
#include "plan/claims.hpp"

namespace aieutil::plan {

/// The profile entry of one claim.
[[nodiscard]] PlanEntry profile_entry(const Claim& claim, const Job& job);
/// The entries of the claims that hold, in order of unit, with inputs before outputs.
[[nodiscard]] std::vector<PlanEntry> entries_of(const std::map<Unit, std::vector<Claim>>& held, const Job& job);

}  // namespace aieutil::plan
