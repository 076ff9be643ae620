#pragma once

#include <string>
#include <vector>

#include "analysis/errors/error_row.hpp"
#include "model/context.hpp"
#include "model/report_options.hpp"
#include "model/snapshot.hpp"

namespace aieutil::errors {

/// A core that has raised an error and has stopped.
struct HaltedCore {
  Tile tile;
  CorePosition position;
};

struct ErrorReport {
  /// Oldest first. Errors with no time come last.
  ErrorRows rows;
  std::vector<ErrorSource> sources;
  /// How many errors `--tile` and `--since` left out.
  std::size_t filtered = 0;
  std::vector<HaltedCore> halted;
  /// What the reader must know to take the rows rightly.
  std::vector<std::string> notes;
};

/// Throws `Error` if no source could be read, and `UsageError` for a bad `--since`.
[[nodiscard]] ErrorReport analyse(const ErrorLog& log, const Context& context, const ReportOptions& options);

/// No log tells where a core was when it raised an error, but one that the error has halted still shows it.
void add_halted_cores(ErrorReport& report, const status::ArraySnapshot& snapshot, const Context& context);

/// There is an error, or a source says that it lost some.
[[nodiscard]] bool has_findings(const ErrorReport& report);

}  // namespace aieutil::errors
