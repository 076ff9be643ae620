#include "base/json.hpp"
#include "traces.hpp"

namespace aieutil::testing {
namespace {

/// Each packet after the first holds 28 pulses, two cycles apart. The last packet is only a Stop.
TraceWords pulses(std::size_t packets, bool stopped = true) {
  return in_packets(core_header, joined({{0xF0000000, 1000},
                                         TraceWords(5, 0xFEFEFEFE),
                                         TraceWords(7 * (packets - 2), 0x11211121),
                                         {stopped ? 0xDC000000 : 0xFEFEFEFE}}));
}

std::uint64_t pulses_in(const trace::TraceReport& report) {
  std::uint64_t count = 0;
  for (const trace::EventFigures& event : report.streams.at(0).events) count += event.intervals;
  return count;
}

}  // namespace

TEST_CASE("an overrun's length comes from the timer, whether it was reset or ran on") {
  for (const auto& [first, second] : {std::pair{9000U, 160U}, {9000U, 9160U}, {100U, 160U}}) {
    const trace::TraceReport report =
        report_of(core_packets(FrameWriter().start(first).event(1, 0, 100).start(second, true).event(1, 0, 40).stop()));
    const trace::StreamReport& stream = report.streams.at(0);
    CHECK(figures_in(stream) == "slot0 2x 140 [1,201)");
    CHECK(stream.lost_cycles() == Cycles{60});
    CHECK(stream.cycles == Cycles{140});
    CHECK(kinds_in(report) == "overrun");
    CHECK(report.findings.at(0).message == Containing{"1 overrun lost 60 cycles"});
    CHECK(has_findings(report));
  }
}

TEST_CASE("an overrun that cannot be measured does not lose 0 cycles") {
  const trace::TraceReport report =
      report_of(core_packets(FrameWriter().event(1, 0).start(500, true).event(1, 0).stop()));
  CHECK(kinds_in(report) == "overrun no_start");
  CHECK(dump_json(report_json(report)) == Containing{R"("overruns":1,"lost_cycles":null)"});
}

TEST_CASE("an overrun and a full buffer are reported apart [case 7]") {
  TraceRecording recording = recording_of(pulses(8, false));
  CHECK(kinds_in(trace::analyse(recording, {}, {})) == "no_stop buffer_full");
  recording.buffers.at(0).full = false;
  recording.units = {{.unit = traced_core, .final_state = 3}};
  CHECK(kinds_in(trace::analyse(recording, {}, {})) == "overrun no_stop");
  CHECK(kinds_in(report_of(pulses(8))).empty());
}

TEST_CASE("a missing Stop says that the end may be lost [case 8]") {
  const trace::TraceReport report = report_of(joined({pulses(3, false), TraceWords(40, 0)}));
  CHECK(kinds_in(report) == "no_stop");
  CHECK(text_of(report) == Containing{"the end may be lost"});
  CHECK_FALSE(report.streams.at(0).complete);
}

TEST_CASE("an execution trace needs no Stop frame if the device says that it was flushed") {
  TraceRecording recording = recording_of(in_packets(core_header, {0xF2000330, 0x817081E0}));
  recording.units = {{.unit = traced_core, .mode = TraceMode::execution, .final_state = 1}};
  CHECK(kinds_in(trace::analyse(recording, {}, {})) == "no_stop");
  recording.buffers.at(0).full = false;
  CHECK(kinds_in(trace::analyse(recording, {}, {})).empty());
  recording.units.at(0).final_state = 3;
  CHECK(kinds_in(trace::analyse(recording, {}, {})) == "overrun no_stop");
}

TEST_CASE("a configured unit that sent nothing is listed with its state [case 9]") {
  TraceRecording recording = recording_of(pulses(3));
  recording.units = {{.unit = traced_core}, {.unit = {.tile = tile_at(4, 3)}, .final_state = 0}};
  const trace::TraceReport report = trace::analyse(recording, {}, {});
  CHECK(kinds_in(report) == "silent_unit");
  CHECK(report.findings.at(0).message == Containing{"(4,3) core: configured, but sent nothing. It was idle"});
  const TileFilter only_first{.ranges = {{.low = traced_core.tile, .high = traced_core.tile}}};
  CHECK(trace::analyse(recording, {}, {.tiles = only_first}).complete);
}

TEST_CASE("an empty trace, or a choice of tiles that leaves nothing, is not complete") {
  CHECK(text_of(report_of(std::string("\n"))) == Containing{"the trace is empty"});
  const trace::TraceReport report = report_of(pulses(3), {.tiles = {.ranges = {{}}}});
  CHECK(text_of(report) == Containing{"no tile that --tile names"});
  CHECK_FALSE(report.complete);
}

TEST_CASE("a leftover packet is a loss only if it holds events") {
  const trace::TraceReport harmless = report_of(joined({in_packets(core_header, {0xDBFFDBFF, 0xDC000000}), pulses(3)}));
  CHECK(kinds_in(harmless) == "leftover");
  CHECK(pulses_in(harmless) == 28);
  CHECK(harmless.complete);
  const trace::TraceReport mixed = report_of(joined({in_packets(core_header, {0x11FEFEFE, 0xDC000000}), pulses(3)}));
  CHECK(kinds_in(mixed) == "leftover");
  CHECK_FALSE(mixed.complete);
}

TEST_CASE("a run that goes on at the start of the buffer is wrapped") {
  const TraceWords run = pulses(12);
  for (const std::ptrdiff_t cut : {32, 88}) {
    const trace::TraceReport report =
        report_of(joined({{run.begin() + cut, run.end()}, TraceWords(32, 0), {run.begin(), run.begin() + cut}}));
    CHECK(kinds_in(report) == "wrapped");
    CHECK(pulses_in(report) == 280);
  }
}

TEST_CASE("damage costs one packet, whose offset is given") {
  TraceWords words = pulses(12);
  std::uint64_t expected_pulses = 252;
  SUBCASE("a flipped bit") { words.at(32) ^= 0x100000; }
  SUBCASE("a header of zeros") { words.at(32) = 0; }
  SUBCASE("a missing word") { words.erase(words.begin() + 35); }
  SUBCASE("a missing header") { words.erase(words.begin() + 32); }
  SUBCASE("stray words") {
    words.insert(words.begin() + 32, {0xDEADBEEF, 0x12345678, 0xFFFFFFFF});
    expected_pulses = 280;
  }
  const trace::TraceReport report = report_of(words);
  CHECK(kinds_in(report) == "bad_packet");
  CHECK(report.findings.at(0).message == Containing{"byte offset 128 (word 32)"});
  CHECK(pulses_in(report) == expected_pulses);
  CHECK_FALSE(report.streams.at(0).complete);
}

TEST_CASE("a line that is no word is named, and so is a file that ends in the middle of one") {
  std::string text = as_hex_lines(pulses(12));
  const trace::TraceReport cut = report_of(text.substr(0, 9 * 19 + 4));
  CHECK(kinds_in(cut) == "no_stop bad_packet");
  CHECK(pulses_in(cut) == 36);
  const trace::TraceReport report = report_of(text.replace(9 * 35, 8, "not hex!"));
  CHECK(report.findings.at(0).message == Containing{"line 36 is 'not hex!'"});
  CHECK(pulses_in(report) == 260);
}

TEST_CASE("a word that holds no frame is reported, and decoding goes on") {
  for (const std::uint32_t word : {0xF7000000U, 0xF1000000U, 0xFEF1FEFEU, 0xFEFEFEC0U}) {
    TraceWords words = pulses(4);
    words.at(10) = word;
    const trace::TraceReport report = report_of(words);
    CHECK(kinds_in(report) == "undecoded");
    CHECK(report.findings.at(0).position->offset.value == 40);
    CHECK(pulses_in(report) == 52);
  }
}

TEST_CASE("endless damage makes a short report") {
  TraceWords words = pulses(400);
  for (std::size_t header = 8; header < words.size() - 8; header += 16) words[header] = ~0U;
  const trace::TraceReport report = report_of(words);
  CHECK(report.findings.size() == 21);
  CHECK(report.findings.back().message == Containing{"179 more places"});
}

}  // namespace aieutil::testing
