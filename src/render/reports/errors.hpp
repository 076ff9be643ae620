#pragma once

#include "analysis/errors/error_report.hpp"
#include "render/writers/section.hpp"

namespace aieutil::errors {

void print(const ErrorReport& report, Page& page);
/// The value of `asynchronous_errors`.
[[nodiscard]] Json report_json(const ErrorReport& report);
/// The value of `error_sources`.
[[nodiscard]] Json sources_json(const ErrorReport& report);
/// The value of `halted_cores`.
[[nodiscard]] Json halted_json(const ErrorReport& report);
[[nodiscard]] Json xbutil_json(const ErrorReport& report);
void write_csv(const ErrorReport& report, CsvWriter& csv);
void add_metrics(const ErrorReport& report, MetricsWriter& metrics);

}  // namespace aieutil::errors
