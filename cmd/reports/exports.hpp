#pragma once

#include <string>
#include <vector>

#include "analysis/spans/parts.hpp"
#include "render/html/overview.hpp"
#include "render/timeline/write.hpp"
#include "reports/analysis.hpp"
#include "reports/document.hpp"

namespace aieutil::examine {

/// Puts the reports of a document on one axis. Returns what the file's header says about alignment and loss.
std::vector<std::string> export_timeline(timeline::Format format, const Document& document, Analysis& analysis,
                                         Output& output);

/// The page of one `examine`. `inputs` are the files that it read, if any.
void export_page(const Document& document, Analysis& analysis, std::span<const std::string> inputs, Output& output);

/// Adds both runs of a `diff`. The overview borrows from all three.
void add_comparison(html::Overview& overview, const diff::DiffReport& report, Analysis& old, Analysis& now);

}  // namespace aieutil::examine
