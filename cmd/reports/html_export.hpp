#pragma once

#include "render/html/overview.hpp"
#include "reports/analysis.hpp"
#include "reports/document.hpp"

namespace aieutil::examine {

/// The page of one `examine`. `inputs` are the files that it read, if any.
void export_page(const Document& document, Analysis& analysis, std::span<const std::string> inputs, Output& output);

/// Adds both runs of a `diff`. The overview borrows from all three.
void add_comparison(html::Overview& overview, const diff::DiffReport& report, Analysis& old, Analysis& now);

}  // namespace aieutil::examine
