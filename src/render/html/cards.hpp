// The first screen of a page, and its account of how the figures were measured.

#pragma once

#include "analysis/profile/report.hpp"
#include "analysis/spans/report.hpp"
#include "analysis/timestamps/report.hpp"
#include "model/capture.hpp"
#include "render/html/overview.hpp"

namespace aieutil::html {

/// The reports of one run that a page shows. They are borrowed, and any may be null.
struct RunReports {
  const Capture& capture;
  const diagnosis::BottleneckReport* verdict = nullptr;
  const trace::TraceReport* trace = nullptr;
  const profile::ProfileReport* profile = nullptr;
  const timestamps::TimestampReport* timestamps = nullptr;
  const host_spans::HostSpanReport* spans = nullptr;
  const errors::ErrorReport* errors = nullptr;
  /// A sentence for each report that could not be made.
  std::vector<std::string> failures;
};

void describe_run(Overview& overview, const RunReports& run, const ReportOptions& options);
void describe_comparison(Overview& overview, const diff::DiffReport& report, const RunReports& old,
                         const RunReports& now);

}  // namespace aieutil::html
