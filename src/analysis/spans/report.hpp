#pragma once

#include "analysis/spans/clock_map.hpp"
#include "analysis/spans/parts.hpp"
#include "analysis/spans/tile_activity.hpp"
#include "base/spread.hpp"
#include "formats/spans/reader.hpp"
#include "model/context.hpp"
#include "model/report_options.hpp"

namespace aieutil::host_spans {

/// All the spans of one name and kind, of every thread and process. Times are of those that ended.
struct SpanSummary {
  std::string name;
  SpanKind kind = SpanKind::thread;
  std::uint8_t channel = 0;
  std::uint64_t count = 0;
  std::uint64_t not_ended = 0;
  /// Of `count`: those that began before the recording of the tiles or ended after it. Work may be missing from them.
  std::uint64_t beyond_recording = 0;
  Nanoseconds total;
  /// In nanoseconds; empty if none ended.
  std::optional<Spread> lengths;
  /// How `total` divides; empty if that is not known.
  std::optional<BusyShare> tiles;
};

struct SingleSpan {
  HostSpan span;
  std::optional<BusyShare> tiles;
};

struct MarkSummary {
  std::string name;
  std::uint64_t count = 0;
  Nanoseconds first;
  /// Of the first, if it is a boot mark.
  std::optional<Nanoseconds> uptime;
};

struct HostSpanReport {
  static constexpr std::size_t most_single_spans = 1000;

  HostTrace trace;
  /// Of the earliest event, by CLOCK_MONOTONIC. The report's other times count from it.
  std::optional<Nanoseconds> origin;
  /// By total time, longest first.
  std::vector<SpanSummary> spans;
  /// The longest of all, longest first.
  std::vector<SingleSpan> longest;
  std::vector<MarkSummary> marks;
  std::optional<Alignment> alignment;
  /// What the tiles' busy time was measured by; empty if it was not.
  std::optional<BusyBasis> basis;

  [[nodiscard]] std::uint64_t sum_of(std::uint64_t HostProcess::*count) const;
};

/// Uses the host traces and clock samples, and for the tiles' busy time the trace or else the timestamps.
[[nodiscard]] HostSpanReport analyse(const TimedParts& parts, const Context& context, const ReportOptions& options);

/// Events were lost, or a file is incomplete.
[[nodiscard]] bool has_findings(const HostSpanReport& report);

}  // namespace aieutil::host_spans
