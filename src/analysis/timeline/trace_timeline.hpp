#pragma once

#include <memory>

#include "analysis/timeline/timeline.hpp"
#include "analysis/trace/trace_report.hpp"

namespace aieutil::trace {

class TraceSketch;

/// The Event-Time streams of a recording on the axis of the tile timer, with their regions, function calls and lost
/// stretches. The report decides the tiles, the range of cycles and the names. It must outlive the source, which
/// decodes its buffers again as it emits. To fill a digest, it uses up the `sketch` of the same analysis if there is
/// one.
[[nodiscard]] std::unique_ptr<timeline::TimelineSource> timeline_source(const TraceReport& report,
                                                                        Progress progress = {},
                                                                        TraceSketch* sketch = nullptr);

}  // namespace aieutil::trace
