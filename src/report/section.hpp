#pragma once

#include "base/json.hpp"
#include "report/csv_writer.hpp"
#include "report/metrics_writer.hpp"
#include "report/page.hpp"

namespace aieutil {

/// A report is a plain value. These functions, found beside its type, render it:
///
///   void print(const R&, Page&);
///   Json report_json(const R&);
///   void write_csv(const R&, CsvWriter&);          optional: a header row, then the rows
///   void add_metrics(const R&, MetricsWriter&);    optional
///   Json xbutil_json(const R&);                    optional: JSON-2020.2, where xbutil has the report
///   bool has_findings(const R&);                   optional: makes `--check` exit with status 3
template <typename Report>
concept Renderable = requires(const Report& report, Page& page) {
  print(report, page);
  { report_json(report) } -> std::same_as<Json>;
};

}  // namespace aieutil
