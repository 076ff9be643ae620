#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/timeline.hpp"
#include "render/timeline/write.hpp"
#include "reports/analysis.hpp"
#include "reports/document.hpp"

namespace aieutil::examine {

/// Puts the reports of a document on one axis. Returns what the file's header says about alignment and loss.
std::vector<std::string> export_timeline(timeline::Format format, const Document& document, Analysis& analysis,
                                         Output& output);

}  // namespace aieutil::examine
