#pragma once

#include "analysis/trace/trace_report.hpp"

namespace aieutil::trace {

/// For buffers that one design writes.
[[nodiscard]] TraceReport analyse_whole(const TraceRecording& recording, const Context& context,
                                        const ReportOptions& options, const Progress& progress,
                                        StreamObserver* observer);

/// For a buffer that several designs share: decodes each one's part with that design's own slots.
[[nodiscard]] TraceReport analyse_slices(const TraceRecording& recording, Context context, const ReportOptions& options,
                                         StreamObserver* observer);

}  // namespace aieutil::trace
