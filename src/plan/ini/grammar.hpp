#pragma once

// The lists that keys take. An entry that makes no sense is reported and left out; the others are still read.

#include <vector>

#include "plan/ini/assignments.hpp"
#include "plan/ini/selector.hpp"

namespace aieutil::settings {

[[nodiscard]] std::vector<Selector> parse_selectors(const Assignment& assignment, Diagnostics& diagnostics);
[[nodiscard]] std::vector<LatencyRequest> parse_latencies(const Assignment& assignment, Diagnostics& diagnostics);
[[nodiscard]] std::vector<WatchRequest> parse_watches(const Assignment& assignment, Diagnostics& diagnostics);

}  // namespace aieutil::settings
