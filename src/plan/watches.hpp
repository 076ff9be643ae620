#pragma once

#include <span>

#include "model/plan.hpp"
#include "plan/claims.hpp"

namespace aieutil::plan {

/// Arms the watchpoints and locks that the profile's entries count, narrows their group events to those, and notes
/// which are left unarmed.
void add_watches(ProfilePlan& profile, std::span<const WatchRequest> requests, Locator& locator, const Job& job);

}  // namespace aieutil::plan
