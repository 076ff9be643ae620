#pragma once

#include "trace/trace_report.hpp"

namespace aieutil::trace {

/// For a buffer that several designs share: decodes each one's part with that design's own slots.
[[nodiscard]] TraceReport analyse_slices(const TraceRecording& recording, const TraceDesign& design,
                                         const Context& context, const ReportOptions& options);

}  // namespace aieutil::trace
