#include <random>

#include "base/json.hpp"
#include "traces.hpp"

namespace aieutil::testing {
namespace {

TraceWords long_run() {
  FrameWriter frames;
  frames.start(0x1234);
  for (unsigned index = 0; index < 60'000; ++index) frames.event(1 + index % 7, index % 37);
  return core_packets(frames.stop());
}

std::string replaced(std::string_view text, char letter, std::string_view by) {
  std::string result;
  for (const char each : text) result += each == letter ? by : std::string_view(&each, 1);
  return result;
}

bool is_trace(std::string file) { return trace::looks_like_trace(*memory_source("file", std::move(file))); }

}  // namespace

TEST_CASE("the spelling of a file changes nothing") {
  const TraceWords words = joined({long_run(), TraceWords(16, 0)});
  const std::string plain = as_hex_lines(words);
  std::string utf16 = "\xFF\xFE";
  for (const char letter : plain) utf16 += {letter, '\0'};
  const std::string expected = dump_json(report_json(report_of(words)));
  CHECK(expected == Containing{R"("complete":true)"});
  for (const std::string& file : {plain, as_xrt_lines(words), to_upper(as_xrt_lines(words)), "\xEF\xBB\xBF" + plain,
                                  utf16, replaced(plain, '\n', "\r\n"), replaced(plain, '\n', "\r"),
                                  "\n\n" + replaced(plain, '\n', " \t\n\n"), plain.substr(0, plain.size() - 1)}) {
    CHECK(is_trace(file));
    CHECK(dump_json(report_json(report_of(file))) == expected);
  }
}

TEST_CASE("both packet-type conventions are read, in every row and column") {
  const TraceWords payload = FrameWriter().start(1).event(1, 0).stop().words();
  const trace::TraceReport report =
      report_of(joined({in_packets(trace_header(0, 0, 2), payload), in_packets(trace_header(49, 0, 4, 0), payload),
                        in_packets(trace_header(37, 10, 1), payload), in_packets(trace_header(127, 31, 0), payload),
                        in_packets(trace_header(5, 1, 3), payload)}));
  std::vector<std::string> units;
  units.reserve(report.streams.size());
  for (const trace::StreamReport& stream : report.streams) units.push_back(stream.title());
  CHECK(join(units, ", ") == "(0,0) interface, (5,1) memory_tile, (37,10) memory, (49,0) interface, (127,31) core");
  CHECK(report.complete);
}

TEST_CASE("unwritten buffer is not read as events [case 4]") {
  const TraceWords packet = core_packets(FrameWriter().start(1).event(2, 3).stop());
  for (const std::uint32_t padding : {0U, 0xA5A5A5A5U}) {
    const trace::TraceReport report = report_of(joined({packet, TraceWords(1021, padding)}));
    CHECK(figures_in(report.streams.at(0)) == "slot1 1x 1 [4,5)");
    CHECK(report.complete);
  }
  const trace::TraceReport half_written =
      report_of(joined({{core_header, 0xF0000000, 1, 0x13FEFEFE}, TraceWords(12, 0)}));
  CHECK(figures_in(half_written.streams.at(0)) == "slot1 1x 1 [4,5)");
  CHECK(kinds_in(half_written) == "no_stop bad_packet");
}

TEST_CASE("two half-filled regions of one buffer are both read, each with its offset [case 5]") {
  const TraceWords payload = FrameWriter().start(1).event(1, 0).stop().words();
  const TraceWords zeros(2040, 0);
  const trace::TraceReport report =
      report_of(joined({in_packets(core_header, payload), zeros, in_packets(trace_header(2, 2), payload), zeros}));
  CHECK(report.streams.at(0).health.first_packet.offset.value == 0);
  CHECK(report.streams.at(1).health.first_packet.offset.value == 8192);
  CHECK(report.complete);
}

TEST_CASE("a stream goes on from one file to the next") {
  const TraceWords words = long_run();
  TraceRecording recording = recording_of(as_xrt_lines({words.begin(), words.begin() + 800}));
  recording.buffers.push_back(recording_of(TraceWords(words.begin() + 800, words.end())).buffers.front());
  CHECK(figures_in(trace::analyse(recording, {}, {}).streams.at(0)) == figures_in(report_of(words).streams.at(0)));
}

TEST_CASE("a trace is known by its content") {
  std::mt19937 random(1);
  TraceWords noise(5000);
  for (std::uint32_t& word : noise) word = static_cast<std::uint32_t>(random());
  const TraceWords run = long_run();
  CHECK(is_trace("\n"));
  CHECK(is_trace(as_bytes(TraceWords(100, 0))));
  CHECK(is_trace(as_bytes(joined({TraceWords(100'000, 0), run}))));
  CHECK(is_trace(as_hex_lines({run.begin() + 3, run.end()})));
  CHECK(is_trace(as_hex_lines({run.begin(), run.begin() + 3})));
  CHECK(is_trace(as_bytes(joined({{run.begin(), run.begin() + 8}, noise}))));
  CHECK(is_trace(as_bytes(joined({{run.begin() + 8, run.begin() + 40}, noise}))));
  CHECK_FALSE(is_trace(""));
  CHECK_FALSE(is_trace("hello, world\n"));
  CHECK_FALSE(is_trace("1\n2\n3\n"));
  CHECK_FALSE(is_trace("\xFF\xFE!"));
  CHECK_FALSE(is_trace(as_bytes(noise)));
  CHECK_FALSE(is_trace(as_hex_lines(noise)));
}

TEST_CASE("progress rises to the size of the input") {
  const TraceRecording recording = recording_of(in_packets(core_header, TraceWords(7 << 16, 0xFEFEFEFE)));
  std::vector<std::uint64_t> reported;
  std::ignore = trace::analyse(recording, {}, {}, [&](std::uint64_t done, std::uint64_t total) {
    CHECK(total == 2 << 20);
    reported.push_back(done);
  });
  CHECK(reported.front() < reported.back());
  CHECK(reported.back() == 2 << 20);
}

TEST_CASE("more units than any array has are refused") {
  TraceWords words;
  for (unsigned unit = 0; unit <= trace::most_streams; ++unit) {
    for (const std::uint32_t word : in_packets(trace_header(unit % 128, 1 + unit / 128), {0xFEFEFEFE}))
      words.push_back(word);
  }
  CHECK(error_from([&] { report_of(words); }) == Containing{"more than 2048 units"});
}

}  // namespace aieutil::testing
