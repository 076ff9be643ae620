#include "analysis/trace/summary/tally.hpp"
#include "base/json.hpp"
#include "traces.hpp"

namespace aieutil::testing {
namespace {

const ReportOptions markers{.slot_names = {"INSTR_EVENT_0", "INSTR_EVENT_1"}};

std::string lengths_in(const trace::Durations& lengths) {
  return fmt::format("{}: {} {} {} {}", lengths.count, lengths.min.value, lengths.median.value, lengths.p99.value,
                     lengths.max.value);
}

/// An outer call that holds an inner one, twice. The inner takes 30 cycles and the outer 100.
TraceWords timed_calls() {
  FrameWriter frames;
  frames.start(1);
  for (int round = 0; round < 2; ++round) frames.event(1, 5).event(1, 9).event(2, 29).event(2, 59);
  return in_packets(trace_header(1, 2, 1), frames.stop().words());
}

std::string functions_given(const TraceWords& samples) {
  const TraceWords core = in_packets(core_header, joined({{0xF1000000, 1}, samples}));
  const ReportOptions options{.slot_names = {"INSTR_CALL", "INSTR_RETURN"}};
  std::array<std::vector<std::string>, 2> found;
  for (const std::size_t order : {0U, 1U}) {
    const auto report = report_of(order == 0 ? joined({core, timed_calls()}) : joined({timed_calls(), core}), options);
    for (const trace::FunctionTimes& function : report.streams.at(1).functions) {
      const auto site = function.site;
      found.at(order).push_back((site ? fmt::format("{:x}-{:x} ", site->call.value, site->exit.value) : "? ") +
                                lengths_in(function.durations));
    }
  }
  CHECK(found[0] == found[1]);
  return join(found[0], ", ");
}

}  // namespace

TEST_CASE("event0 and event1 pair into regions") {
  FrameWriter frames;
  frames.start(1).event(2, 0);
  for (unsigned length = 200; length >= 1; --length) frames.event(1, 7).event(2, length - 1);
  const trace::Regions regions = *report_of(core_packets(frames.event(1, 3, 4).stop()), markers).streams.at(0).regions;
  CHECK(lengths_in(regions.durations) == "200: 1 100 198 200");
  CHECK(regions.unpaired_begins == 4);
  CHECK(regions.unpaired_ends == 1);
}

TEST_CASE("no region spans an overrun") {
  FrameWriter frames;
  frames.start(9000).event(1, 0).event(2, 9).event(1, 0).start(500, true).event(2, 0).stop();
  CHECK(lengths_in(report_of(core_packets(frames), markers).streams.at(0).regions->durations) == "1: 10 10 10 10");
}

TEST_CASE("a range of cycles keeps the regions that lie wholly within it") {
  ReportOptions options = markers;
  options.cycles = {.begin = Cycles{25}, .end = Cycles{70}};
  const TraceWords words = core_packets(FrameWriter().start(1).event(3, 9, 100).stop());
  CHECK(lengths_in(report_of(words, markers).streams.at(0).regions->durations) == "99: 10 10 10 10");
  CHECK(lengths_in(report_of(words, options).streams.at(0).regions->durations) == "3: 10 10 10 10");
}

TEST_CASE("calls are timed in the memory module and placed by the core's samples") {
  const TraceWords round{0xC4040100, 0xC4040210, 0xC40803F0, 0xC40802F0};
  CHECK(functions_given(joined({round, round, {0xDC000000}})) == "100-2f0 2: 100 100 100 100, 210-3f0 2: 30 30 30 30");
  CHECK(functions_given(joined({round, {0xF5000000, 50}, round, {0xDC000000}})) ==
        "? 2: 30 30 100 100, 100-2f0 1: 100 100 100 100, 210-3f0 1: 30 30 30 30");
  CHECK(functions_given(joined({round, {0xDC000000}})) == "? 4: 30 30 100 100");
}

TEST_CASE("a core that times its own calls is not added to its memory module") {
  const TraceWords core = core_packets(FrameWriter().start(1).event(1, 0).event(2, 6).stop());
  const ReportOptions options{.slot_names = {"INSTR_CALL", "INSTR_RETURN"}};
  for (const TraceWords& words : {joined({core, timed_calls()}), joined({timed_calls(), core})}) {
    const trace::TraceReport report = report_of(words, options);
    CHECK(lengths_in(report.streams.at(0).functions.at(0).durations) == "1: 7 7 7 7");
    CHECK(lengths_in(report.streams.at(1).functions.at(0).durations) == "4: 30 30 100 100");
  }
}

TEST_CASE("percentiles stay within their stated error when memory runs out") {
  trace::Allowance allowance(1 << 16);
  trace::Distribution lengths(allowance);
  for (std::uint64_t length = 1; length <= 100'000; ++length) lengths.add(Cycles{length});
  const trace::Durations durations = lengths.durations();
  CHECK(durations.error_percent > 0);
  CHECK(durations.error_percent < 1);
  CHECK(durations.max == Cycles{100'000});
  CHECK(durations.p99 <= Cycles{99'000});
  CHECK(static_cast<double>(durations.p99.value) >= 990 * (100 - durations.error_percent));
}

TEST_CASE("slots that never fired are shown if they are configured, and keep-alive counters never are") {
  const EventTable& core = events_of(Generation::aie, Module::core);
  TraceRecording recording = recording_of(core_packets(FrameWriter().start(1).event(5, 0, 25).stop(75)));
  recording.units = {{.unit = traced_core,
                      .slots = {{.id = core.id_of("PORT_RUNNING_0"), .label = "in"},
                                {.id = core.id_of("LOCK_STALL")},
                                {.id = core.counter(0), .keep_alive = true}}}};
  const auto report = trace::analyse(recording, {.geometry = find_board("vck190")->geometry}, {});
  CHECK(figures_in(report.streams.at(0)) == "PORT_RUNNING_0 1x 25 [1,26); LOCK_STALL 0x 0 [0,0)");
  CHECK(dump_json(report_json(report)) == Containing{R"("cycles_high":0,"percent":0.0,"first_begin":null)"});
  CHECK(text_of(report) == Containing{"PORT_RUNNING_0 (in)"});
  CHECK(text_of(report) == Containing{"25.0%"});

  StringOutput output;
  CsvWriter csv(output);
  write_csv(report, csv);
  CHECK(output.text() == Containing{"1,2,core,,event_time,true,100,0,0,PORT_RUNNING_0,in,1,25,25"});
  MetricsWriter metrics({});
  add_metrics(report, metrics);
  metrics.write(output);
  CHECK(output.text() == Containing{R"(slot="0",event="PORT_RUNNING_0"} 25)"});
}

TEST_CASE("time is shown only with a clock, whose source is named [case 3]") {
  const TraceRecording recording = recording_of(core_packets(FrameWriter().start(1).event(1, 0, 5000).stop()));
  const auto text_with = [&](const std::optional<Clock>& clock) {
    return text_of(trace::analyse(recording, {.clock = clock}, {}));
  };
  CHECK(text_with(Clock{.rate = Megahertz{1000}, .source = "--clock"}) == Containing{"5,000 cycles (5.0"});
  CHECK(text_with(Clock{.rate = Megahertz{1250}, .source = "device"}) == Containing{"5,000 cycles (4.0"});
  CHECK(text_with(Clock{.rate = Megahertz{1250}, .source = "device"}) == Containing{"1250 MHz (device)"});
  CHECK(text_with(std::nullopt) == Containing{"5,000 cycles\n"});
}

TEST_CASE("--events names at most eight slots, and a slip in one is pointed out") {
  const TraceWords words = core_packets(FrameWriter().start(1).event(7, 0).stop());
  const trace::TraceReport report = report_of(words, {.slot_names = {"mine", "", "LOCK_STAL"}});
  CHECK(figures_in(report.streams.at(0)) == "mine 1x 1 [1,2); slot1 1x 1 [1,2); LOCK_STAL 1x 1 [1,2)");
  CHECK(join(report.notes, "") == Containing{"did you mean 'LOCK_STALL'?"});
  CHECK_THROWS_AS(report_of(words, {.slot_names = std::vector<std::string>(9, "a")}), UsageError);
}

}  // namespace aieutil::testing
