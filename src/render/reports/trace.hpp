#pragma once

#include "analysis/trace/trace_report.hpp"
#include "render/writers/section.hpp"

namespace aieutil::trace {

void print(const TraceReport& report, Page& page);
[[nodiscard]] Json report_json(const TraceReport& report);
void write_csv(const TraceReport& report, CsvWriter& csv);
void add_metrics(const TraceReport& report, MetricsWriter& metrics);

}  // namespace aieutil::trace
