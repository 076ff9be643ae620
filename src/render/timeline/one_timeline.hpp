#pragma once

#include "analysis/spans/parts.hpp"
#include "model/context.hpp"
#include "model/report_options.hpp"
#include "render/timeline/write.hpp"

namespace aieutil::host_spans {

/// Writes all the parts on one axis. The file's header states the alignment error and whatever was lost or left out;
/// the same sentences are returned, for the user.
std::vector<std::string> write_one_timeline(timeline::Format format, const TimedParts& parts, const Context& context,
                                            const ReportOptions& options, Output& output);

}  // namespace aieutil::host_spans
