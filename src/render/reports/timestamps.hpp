#pragma once

#include "analysis/timestamps/report.hpp"
#include "render/writers/section.hpp"

namespace aieutil::timestamps {

void print(const TimestampReport& report, Page& page);
/// The report must outlive its JSON, whose long lists are made as they are printed.
[[nodiscard]] Json report_json(const TimestampReport& report);
void write_csv(const TimestampReport& report, CsvWriter& csv);
void add_metrics(const TimestampReport& report, MetricsWriter& metrics);

}  // namespace aieutil::timestamps
