#pragma once

#include <optional>

#include "analysis/check/timeout_report.hpp"
#include "analysis/diagnosis/bottleneck.hpp"
#include "analysis/errors/error_report.hpp"
#include "analysis/profile/report.hpp"
#include "analysis/spans/report.hpp"
#include "analysis/timeline/trace_timeline.hpp"
#include "analysis/timestamps/report.hpp"
#include "analysis/trace/trace_report.hpp"
#include "model/capture.hpp"

namespace aieutil::examine {

/// The reports of one capture. Each is worked out when it is first asked for, and once. Asking for one whose part the
/// capture lacks throws an `Error` that says why it does.
class Analysis {
 public:
  /// The capture must outlive this.
  Analysis(const Capture& capture, ReportOptions options, trace::Progress progress = {})
      : capture_(capture), options_(std::move(options)), progress_(std::move(progress)) {}

  /// Says that a page with so many `sides` will be drawn. Due before the first report.
  void prepare_page(std::size_t sides);
  /// For the page's timeline. It needs `prepare_page`, and serves once.
  [[nodiscard]] std::unique_ptr<timeline::TimelineSource> trace_for_page();

  [[nodiscard]] const Capture& capture() const { return capture_; }
  [[nodiscard]] const ReportOptions& options() const { return options_; }
  [[nodiscard]] const trace::Progress& progress() const { return progress_; }
  void require(Part part) const;

  [[nodiscard]] const errors::ErrorReport& errors();
  /// What the design tells of the time-outs among the errors; null if nothing.
  [[nodiscard]] const check::TimeoutReport* timeouts();
  [[nodiscard]] const trace::TraceReport& trace();
  [[nodiscard]] const profile::ProfileReport& profile();
  [[nodiscard]] const timestamps::TimestampReport& timestamps();
  [[nodiscard]] const host_spans::HostSpanReport& spans();
  [[nodiscard]] const diagnosis::BottleneckReport& bottleneck();
  /// The array shaded by `--map`, or nothing if no tile has a figure.
  [[nodiscard]] std::optional<diagnosis::ArrayMap> map();
  /// All that a verdict or a comparison can draw on. It borrows from this analysis.
  [[nodiscard]] diagnosis::Evidence evidence();

 private:
  const Capture& capture_;
  ReportOptions options_;
  trace::Progress progress_;
  std::optional<errors::ErrorReport> errors_;
  std::optional<check::TimeoutReport> timeouts_;
  std::optional<trace::TraceReport> trace_;
  std::shared_ptr<trace::TraceSketch> sketch_;
  std::optional<profile::ProfileReport> profile_;
  std::optional<timestamps::TimestampReport> timestamps_;
  std::optional<host_spans::HostSpanReport> spans_;
  std::optional<diagnosis::BottleneckReport> bottleneck_;
};

}  // namespace aieutil::examine
