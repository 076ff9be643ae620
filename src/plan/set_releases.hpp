#pragma once

#include <optional>
#include <string>

#include "plan/metric_sets.hpp"

namespace aieutil::plan {

/// Which XRT releases take the name that a user wrote for `set`, and which its other name, as a sentence. Nothing if
/// it is today's name. `written` is in lower case.
[[nodiscard]] std::optional<std::string> advice_on_releases(const MetricSet& set, std::string_view written);

}  // namespace aieutil::plan
