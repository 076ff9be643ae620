#pragma once

#include <optional>
#include <string>

#include "plan/metric_sets.hpp"

namespace aieutil::plan {

/// For a set that XRT has renamed: a sentence on which releases take the old name and which the new. Nothing if
/// it is today's name. `written` is in lower case.
[[nodiscard]] std::optional<std::string> advice_on_releases(const MetricSet& set, std::string_view written);

}  // namespace aieutil::plan
