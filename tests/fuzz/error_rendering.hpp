#pragma once

#include <cstdlib>

#include "render/reports/errors.hpp"
#include "render/writers/terminal_page.hpp"

namespace aieutil::testing {

/// Analyses a log with and without an array, and renders it in every format. Merging may never add an error.
inline void render_errors(const ErrorLog& log, const ReportOptions& options) {
  for (const Context& context : {Context{}, Context{.geometry = find_board("vek280")->geometry}}) {
    const errors::ErrorReport report = errors::analyse(log, context, options);
    if (report.rows.size() + report.filtered > log.records.size()) std::abort();
    StringOutput output;
    TerminalPage page(output, {.terminal_width = context.geometry ? 80 : 200, .verbose = true});
    CsvWriter csv(output);
    MetricsWriter metrics({});
    print(report, page);
    if (output.text().find('\x1b') != std::string::npos) std::abort();
    write_csv(report, csv);
    add_metrics(report, metrics);
    output.write(dump_json(report_json(report)) + dump_json(xbutil_json(report)));
  }
}

}  // namespace aieutil::testing
