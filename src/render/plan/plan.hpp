#pragma once

#include "base/json_fwd.hpp"
#include "model/plan.hpp"
#include "render/writers/page.hpp"

namespace aieutil {

/// Entries that differ only in their tile are shown together, so a full array takes a few lines.
void print(const Plan& plan, Generation generation, Page& page);
/// `{profile[], trace[], profile_options, trace_options}`.
[[nodiscard]] Json plan_json(const Plan& plan, Generation generation);

}  // namespace aieutil
