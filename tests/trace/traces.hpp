#pragma once

#include <string>
#include <vector>

#include "base/json_field.hpp"
#include "base/text.hpp"
#include "formats/user_files.hpp"
#include "render/reports/trace.hpp"
#include "render/writers/terminal_page.hpp"
#include "support/checks.hpp"
#include "support/trace_words.hpp"

namespace aieutil::testing {

inline const std::uint32_t core_header = trace_header(1, 2);
inline constexpr Unit traced_core{.tile = tile_at(1, 2), .module = Module::core};

inline TraceRecording recording_of(std::string file) {
  return {.buffers = {{.bytes = memory_source("trace", std::move(file))}}};
}
inline TraceRecording recording_of(const TraceWords& words) { return recording_of(as_bytes(words)); }
inline TraceWords core_packets(FrameWriter& frames) { return in_packets(core_header, frames.words()); }

template <typename Trace>
trace::TraceReport report_of(const Trace& trace, const ReportOptions& options = {}) {
  return trace::analyse(recording_of(trace), {}, options);
}

/// As with `--design`.
inline trace::TraceReport report_with(const TraceRecording& recording, std::vector<SharedSource> designs,
                                      const ReportOptions& options = {}) {
  Capture capture{.trace = recording};
  capture::apply_hints({.designs = std::move(designs)}, capture);
  return trace::analyse(recording, capture.context, options);
}

/// "overrun no_stop".
inline std::string kinds_in(const trace::TraceReport& report) {
  std::vector<std::string> kinds;
  kinds.reserve(report.findings.size());
  for (const Finding& finding : report.findings) kinds.emplace_back(name_of(finding.kind));
  return join(kinds, " ");
}

/// "slot0 2x 5 [1,9); ...": intervals, cycles high, first begin and last end.
inline std::string figures_in(const trace::StreamReport& stream) {
  std::vector<std::string> events;
  events.reserve(stream.events.size());
  for (const trace::EventFigures& event : stream.events) {
    events.push_back(fmt::format("{} {}x {} [{},{})", event.name, event.intervals, event.cycles_high.value,
                                 event.first_begin.value_or(Cycles{}).value, event.last_end.value_or(Cycles{}).value));
  }
  return join(events, "; ");
}

inline std::string text_of(const trace::TraceReport& report) {
  StringOutput output;
  TerminalPage page(output, {});
  print(report, page);
  return output.text();
}

}  // namespace aieutil::testing
