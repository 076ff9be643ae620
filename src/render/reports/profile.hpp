#pragma once

#include "analysis/profile/report.hpp"
#include "render/writers/section.hpp"

namespace aieutil::profile {

void print(const ProfileReport& report, Page& page);
[[nodiscard]] Json report_json(const ProfileReport& report);
void write_csv(const ProfileReport& report, CsvWriter& csv);
void add_metrics(const ProfileReport& report, MetricsWriter& writer);

}  // namespace aieutil::profile
