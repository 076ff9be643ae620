#pragma once

#include <span>

#include "analysis/trace/budget.hpp"
#include "analysis/trace/trace_report.hpp"
#include "render/writers/section.hpp"

namespace aieutil::trace {

void print(const TraceReport& report, Page& page);
[[nodiscard]] Json report_json(const TraceReport& report);
void write_csv(const TraceReport& report, CsvWriter& csv);
void add_metrics(const TraceReport& report, MetricsWriter& metrics);

// What the trace report and the verdict both show of a core.

void print_region_groups(std::span<const RegionGroup> groups, Page& page);
void print_budget(const Budget& budget, Page& page);

}  // namespace aieutil::trace
