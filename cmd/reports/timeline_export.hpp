#pragma once

#include <string>
#include <vector>

#include "analysis/spans/parts.hpp"
#include "render/timeline/write.hpp"
#include "reports/analysis.hpp"
#include "reports/document.hpp"

namespace aieutil::examine {

/// What the reports of a document have to show over time. Empty if none has anything.
[[nodiscard]] Parts timed_parts(const Document& document);

/// Those of the parts that the capture has. `tiles` is the trace's source, if `shown` has the trace.
[[nodiscard]] host_spans::TimedParts gather_timed(const Parts& shown, Analysis& analysis,
                                                  timeline::TimelineSource* tiles);

/// Puts the reports of a document on one axis. Returns what the file's header says about alignment and loss.
std::vector<std::string> export_timeline(timeline::Format format, const Document& document, Analysis& analysis,
                                         Output& output);

}  // namespace aieutil::examine
