#pragma once

#include <optional>

#include "model/design.hpp"
#include "model/plan.hpp"
#include "plan/ini/settings.hpp"

namespace aieutil {

/// Resolves settings against a design. Every mistake becomes a diagnostic, and the plan holds whatever was valid; a
/// part with nothing to measure is left out. `clock`, or else the design's, turns a `start_time` into cycles.
[[nodiscard]] Plan make_plan(const Settings& settings, const Design& design, std::optional<Megahertz> clock,
                             Diagnostics& diagnostics);

}  // namespace aieutil
