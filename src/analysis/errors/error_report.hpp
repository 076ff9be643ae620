#pragma once

#include <string>
#include <vector>

#include "analysis/errors/error_row.hpp"
#include "model/context.hpp"
#include "model/report_options.hpp"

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

/// There is an error, or a source says that it lost some.
[[nodiscard]] bool has_findings(const ErrorReport& report);

}  // namespace aieutil::errors
