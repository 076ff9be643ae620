#pragma once

#include <span>

#include "base/source.hpp"
#include "errors/error_report.hpp"
#include "host_spans/clock_sample.hpp"
#include "profile/report.hpp"
#include "timeline/timeline.hpp"
#include "timestamps/stamp_log.hpp"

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
