#pragma once

#include "analysis/spans/parts.hpp"
#include "analysis/timeline/digest.hpp"
#include "model/context.hpp"
#include "model/report_options.hpp"
#include "render/timeline/axis.hpp"
#include "render/timeline/write.hpp"

namespace aieutil::host_spans {

/// Writes all the parts on one axis. The file's header states the alignment error and whatever was lost or left out;
/// the same sentences are returned, for the user.
std::vector<std::string> write_one_timeline(timeline::Format format, const TimedParts& parts, const Context& context,
                                            const ReportOptions& options, Output& output);

/// The same timeline, cut down to what a page can hold.
struct Picture {
  Picture(const timeline::TimeBase& time_base, std::span<timeline::TimelineSource* const> sources,
          timeline::Digest::Limits limits);
  Picture(const Picture&) = delete;
  Picture& operator=(const Picture&) = delete;

  timeline::Outline outline;
  timeline::Axis axis;
  timeline::Digest digest;
};

[[nodiscard]] std::unique_ptr<Picture> picture_one_timeline(const TimedParts& parts, const Context& context,
                                                            const ReportOptions& options,
                                                            timeline::Digest::Limits limits);

}  // namespace aieutil::host_spans
