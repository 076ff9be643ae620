#pragma once

#include <span>

#include "report/section.hpp"
#include "trace/budget.hpp"

namespace aieutil::trace {

// What the trace report and the verdict both show of a core.

void print_region_groups(std::span<const RegionGroup> groups, Page& page);
void print_budget(const Budget& budget, Page& page);

/// Adds the budget's keys to an object.
void set_budget(Json& json, const Budget& budget);

/// "31 gaps of about 57,400 cycles, one in 4 calls".
[[nodiscard]] std::string to_string(const GapPattern& gaps);

}  // namespace aieutil::trace
