#pragma once

// The parts of the one timeline. Each source keeps references to its arguments.

#include <memory>

#include "analysis/spans/clock_map.hpp"
#include "analysis/spans/parts.hpp"
#include "model/context.hpp"
#include "model/report_options.hpp"

namespace aieutil::host_spans {

using OwnedSource = std::unique_ptr<timeline::TimelineSource>;

/// A format that cannot name a span needs a track for each name; otherwise a thread's spans nest on one.
enum class HostTracks : std::uint8_t { by_thread, by_name };
[[nodiscard]] OwnedSource host_source(std::span<const SharedSource> files, HostTracks tracks);

[[nodiscard]] OwnedSource stamp_source(const timestamps::StampLog& log, const Context& context,
                                       const ReportOptions& options);
[[nodiscard]] OwnedSource counter_source(const profile::ProfileReport& report, const std::optional<ClockMap>& clocks);
[[nodiscard]] OwnedSource error_source(const errors::ErrorReport& report, const std::optional<ClockMap>& clocks);

/// Redraws a source of the tile domain in the host's, for clocks that no straight line relates.
[[nodiscard]] OwnedSource on_host_axis(timeline::TimelineSource& tiles, const ClockMap& clocks);

}  // namespace aieutil::host_spans
