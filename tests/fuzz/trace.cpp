// Trace words, packets and frames, through to the report and the timelines, which must agree on the intervals.
#include <cstdlib>

#include "analysis/timeline/trace_timeline.hpp"
#include "formats/trace/numpy_file.hpp"
#include "render/reports/trace.hpp"
#include "render/timeline/write.hpp"
#include "render/writers/terminal_page.hpp"
#include "support/fuzzing.hpp"
#include "support/trace_words.hpp"

using namespace aieutil;

namespace {

class IntervalCounter final : public timeline::Sink {
 public:
  void intervals(std::span<const timeline::Interval> intervals) override { count += intervals.size(); }
  void span(timeline::TrackId /*track*/, timeline::Stretch /*stretch*/, std::string_view /*name*/,
            timeline::Arguments /*arguments*/) override {}
  void instant(timeline::TrackId /*track*/, timeline::Tick /*time*/, std::string_view /*name*/,
               timeline::Arguments /*arguments*/) override {}
  void counter(timeline::TrackId /*track*/, timeline::Tick /*time*/, double /*value*/) override {}

  std::uint64_t count = 0;
};

std::uint64_t intervals_in(const trace::TraceReport& report) {
  std::uint64_t count = 0;
  for (const trace::StreamReport& stream : report.streams) {
    for (const trace::EventFigures& event : stream.events) count += event.intervals;
    for (const trace::FunctionTimes& function : stream.functions) count += function.durations.count;
    if (stream.regions) count += stream.regions->durations.count;
  }
  return count;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return testing::fuzz_reader(data, size, [size](const SharedSource& source) {
    std::ignore = trace::looks_like_trace(*source);
    const SharedSource saved_by_numpy = trace::words_of_numpy_file(source);
    TraceRecording recording{.buffers = {{.bytes = saved_by_numpy ? saved_by_numpy : source}}};
    static const SharedSource lead = memory_source("lead", testing::as_bytes(testing::cache_waking_runs()));
    if (size / 8 % 2 == 0) recording.buffers.insert(recording.buffers.begin(), {.bytes = lead});
    ReportOptions options{.slot_names = {"INSTR_CALL", "INSTR_RETURN", "INSTR_EVENT_0", "INSTR_EVENT_1", "LOCK_STALL",
                                         "PORT_RUNNING_0", "STREAM_STALL", "INSTR_VECTOR"}};
    if (size % 3 == 0) options.cycles = {.begin = Cycles{size}, .end = Cycles{size * size + 1}};
    const trace::TraceReport report = trace::analyse(recording, {}, options);
    for (const trace::StreamReport& stream : report.streams) {
      if (stream.budget && stream.budget->cycles > *stream.cycles + stream.lost_in_range) std::abort();
    }
    StringOutput output;
    TerminalPage page(output, {});
    print(report, page);
    std::ignore = report_json(report);

    // Two bytes can stand for thousands of intervals, which would only slow the search.
    constexpr std::uint64_t most_intervals = 5000;
    if (intervals_in(report) > most_intervals) return;
    timeline::Outline outline;
    IntervalCounter counter;
    const auto counted = trace::timeline_source(report);
    counted->declare(outline);
    counted->emit(counter);
    if (counter.count != intervals_in(report)) std::abort();
    const auto drawn = trace::timeline_source(report);
    timeline::write_timeline(static_cast<timeline::Format>(size / 4 % 3), {}, std::array{drawn.get()}, output);
  });
}
