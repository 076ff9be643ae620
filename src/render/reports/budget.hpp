#pragma once

#include <span>

#include "analysis/trace/budget.hpp"
#include "render/writers/section.hpp"

namespace aieutil::trace {

// What the trace report and the verdict both show of a core.

void print_region_groups(std::span<const RegionGroup> groups, Page& page);
void print_budget(const Budget& budget, Page& page);

}  // namespace aieutil::trace
