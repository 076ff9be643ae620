#pragma once

#include <memory>

#include "timeline/timeline.hpp"
#include "trace/trace_report.hpp"

namespace aieutil::trace {

/// The Event-Time streams of a recording on the axis of the tile timer, with their regions, function calls and lost
/// stretches. `report` is the recording's, and decides the tiles, the range of cycles and the names. Both must
/// outlive the source, which decodes the recording again as it emits.
[[nodiscard]] std::unique_ptr<timeline::TimelineSource> timeline_source(const TraceRecording& recording,
                                                                        const TraceReport& report,
                                                                        Progress progress = {});

}  // namespace aieutil::trace
