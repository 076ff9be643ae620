#pragma once

#include <string>
#include <vector>

#include "capture/context.hpp"
#include "errors/error_row.hpp"
#include "report/report_options.hpp"
#include "report/section.hpp"

namespace aieutil::errors {

struct ErrorReport {
  /// Oldest first. Errors with no time come last.
  ErrorRows rows;
  std::vector<ErrorSource> sources;
  /// How many errors `--tile` and `--since` left out.
  std::size_t filtered = 0;
  /// What the reader must know to take the rows rightly.
  std::vector<std::string> notes;
};

/// Throws `Error` if no source could be read, and `UsageError` for a bad `--since`.
[[nodiscard]] ErrorReport analyse(const ErrorLog& log, const Context& context, const ReportOptions& options);

void print(const ErrorReport& report, Page& page);
/// The value of `asynchronous_errors`.
[[nodiscard]] Json report_json(const ErrorReport& report);
/// The value of `error_sources`.
[[nodiscard]] Json sources_json(const ErrorReport& report);
[[nodiscard]] Json xbutil_json(const ErrorReport& report);
void write_csv(const ErrorReport& report, CsvWriter& csv);
void add_metrics(const ErrorReport& report, MetricsWriter& metrics);
/// There is an error, or a source says that it lost some.
[[nodiscard]] bool has_findings(const ErrorReport& report);

}  // namespace aieutil::errors
