#pragma once

#include "analysis/spans/report.hpp"
#include "render/writers/section.hpp"

namespace aieutil::host_spans {

void print(const HostSpanReport& report, Page& page);
/// Its lists refer to `report` until they have been written.
[[nodiscard]] Json report_json(const HostSpanReport& report);
void write_csv(const HostSpanReport& report, CsvWriter& csv);
void add_metrics(const HostSpanReport& report, MetricsWriter& metrics);

}  // namespace aieutil::host_spans
