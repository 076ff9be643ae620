// What a trace's losses mean for a comparison.
#pragma once

#include "analysis/diff/amounts.hpp"
#include "analysis/trace/trace_report.hpp"

namespace aieutil::diff {

enum class Harm : std::uint8_t {
  none,
  /// A little is missing, and it is known how much at most.
  gaps,
  /// The trace is sound, but only a part of the run.
  part,
  /// No figure can be trusted.
  damage,
};

[[nodiscard]] Harm harm_of(const Finding& finding, const trace::TraceReport& report);

/// The regions or calls of a stream. Nothing if it shows none.
[[nodiscard]] std::optional<Amount> calls_in(const trace::StreamReport& stream, const trace::TraceReport& report);
/// The words of one of its `PORT_RUNNING` events.
[[nodiscard]] Amount words_in(const trace::EventFigures& port, const trace::StreamReport& stream,
                              const trace::TraceReport& report);
[[nodiscard]] bool lacks_stop(const trace::StreamReport& stream, const trace::TraceReport& report);

}  // namespace aieutil::diff
