#pragma once

#include <span>

#include "analysis/errors/error_report.hpp"
#include "analysis/profile/report.hpp"
#include "analysis/timeline/timeline.hpp"
#include "base/source.hpp"
#include "model/clock_sample.hpp"
#include "model/stamp_log.hpp"

namespace aieutil::host_spans {

/// Whichever parts of a capture are to be set against each other. Any may be empty or null.
struct TimedParts {
  std::span<const SharedSource> host_traces;
  std::span<const ClockSample> clock_samples;
  /// The tile trace. A source can be used once.
  timeline::TimelineSource* trace = nullptr;
  const timestamps::StampLog* stamps = nullptr;
  const profile::ProfileReport* counters = nullptr;
  const errors::ErrorReport* errors = nullptr;
};

}  // namespace aieutil::host_spans
