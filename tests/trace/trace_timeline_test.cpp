#include "analysis/timeline/trace_timeline.hpp"

#include "render/timeline/write.hpp"
#include "traces.hpp"

namespace aieutil::testing {
namespace {

std::string exported(timeline::Format format, const TraceRecording& recording, const ReportOptions& options = {},
                     std::optional<Clock> clock = {}) {
  const trace::TraceReport report = trace::analyse(recording, {}, options);
  const auto source = trace::timeline_source(report);
  StringOutput output;
  timeline::write_timeline(format, {.clock = std::move(clock)}, std::array{source.get()}, output);
  return output.text();
}

/// "name@ts+dur" of each span, sorted.
std::string spans_in(const TraceRecording& recording, const ReportOptions& options = {}) {
  const JsonField json = parse_json(exported(timeline::Format::chrome, recording, options), "chrome");
  std::vector<std::string> spans;
  for (const JsonField& event : json["traceEvents"].elements()) {
    if (event["ph"].as_string() != "X") continue;
    spans.push_back(
        fmt::format("{}@{}+{}", event["name"].as_string(), event["ts"].as_unsigned(), event["dur"].as_unsigned()));
  }
  std::ranges::sort(spans);
  return join(spans, " ");
}

}  // namespace

TEST_CASE("1,800 cycles at 1,800 MHz are one microsecond, with the cycles kept [case 2]") {
  const TraceRecording recording =
      recording_of(core_packets(FrameWriter().start(7).event(1, 899).event(1, 0, 1799).stop(5)));
  const Clock clock{.rate = Megahertz{1800}, .source = "--clock"};
  CHECK(exported(timeline::Format::chrome, recording, {}, clock) ==
        Containing{R"("ts":0.500,"dur":1.000,"args":{"cycle":900,"cycles":1800})"});
  CHECK(exported(timeline::Format::vcd, recording, {}, clock) == Containing{"#500000\n1%\n#1500000\n0%\n"});
  CHECK(exported(timeline::Format::chrome, recording) == Containing{R"("ts":900,"dur":1800)"});
  CHECK(exported(timeline::Format::chrome, recording) == Containing{"one cycle is one unit"});
}

TEST_CASE("levels, pulses and regions become spans, cut to the range") {
  const TraceRecording recording =
      recording_of(core_packets(FrameWriter().start(7).event(5, 0).event(4, 0, 3).event(4, 2, 2).event(6, 0).stop()));
  ReportOptions options{.slot_names = {"event0", "event1", "a"}};
  CHECK(spans_in(recording, options) == "a@1+4 a@10+2 a@7+1 event0@1+1 event1@11+1 region@1+10");
  options.cycles = {.begin = Cycles{3}, .end = Cycles{11}};
  CHECK(spans_in(recording, options) == "a@10+1 a@3+2 a@7+1");
}

TEST_CASE("an overrun is a visible stretch, in which VCD's wires are unknown") {
  const TraceRecording recording =
      recording_of(core_packets(FrameWriter().start(9000).event(1, 0, 10).start(50, true).event(1, 0, 5).stop(4)));
  CHECK(spans_in(recording) == "lost: overrun@11+40 slot0@1+10 slot0@51+5");
  CHECK(exported(timeline::Format::vcd, recording) == Containing{"#11\n"});
  CHECK(exported(timeline::Format::vcd, recording) == Containing{"x&\n#51\n"});
}

TEST_CASE("runs are placed by their Start frames and their timers' offsets, and never overlap") {
  const Unit neighbour{.tile = tile_at(2, 2)};
  TraceRecording recording =
      recording_of(joined({core_packets(FrameWriter().start(1000).event(1, 0).stop(9).start(1500).event(1, 0).stop(9)),
                           core_packets(FrameWriter().start(3).event(1, 0).stop()),
                           in_packets(trace_header(2, 2), FrameWriter().start(1320).event(2, 0).stop().words())}));
  CHECK(spans_in(recording) == "slot0@1+1 slot0@501+1 slot0@511+1 slot1@321+1");
  recording.units = {{.unit = neighbour, .timer_offset = 300}};
  CHECK(spans_in(recording) == Containing{"slot1@21+1"});
}

}  // namespace aieutil::testing
