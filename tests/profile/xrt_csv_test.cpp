// The files are written after XRT's source, and are also the fuzzer's seeds. None comes from a board.
#include <algorithm>

#include "base/text.hpp"
#include "fixtures.hpp"
#include "support/files.hpp"

namespace aieutil::testing {
namespace {

std::string xrt_file(std::string_view version) {
  return read_file(source_path(fmt::format("tests/fuzz/seeds/profile_csv/{}.csv", version)));
}

/// Rows of a core's ACTIVE at 1000 MHz: time, value and timer.
std::string active_rows(std::initializer_list<std::array<std::uint64_t, 3>> rows) {
  std::string text =
      "Target device: edge\nHardware generation: 1\nClock frequency (MHz): 1000\n"
      "timestamp,column,row,start,end,reset,value,timer,payload,\n";
  for (const auto& [time, value, timer] : rows) text += fmt::format("{},3,0,28,28,0,{},{},0,\n", time, value, timer);
  return text;
}

}  // namespace

TEST_CASE("XRT's files are recognised by content, and its file of timer samples is not one of them") {
  for (const std::string_view version : {"2021.1", "2023.2", "1.2", "npu"}) {
    CHECK(profile::looks_like_xrt_csv(*memory_source("a.txt", xrt_file(version))));
  }
  CHECK(!profile::looks_like_xrt_csv(*memory_source(
      "aie_event_timestamps.csv",
      "Version: 1.0\nTarget device: edge\ntimestamp1(nsec),timestamp2(nsec),column,row,timer(cycles),\n")));
  CHECK(!profile::looks_like_xrt_csv(*memory_source("aie_profile_edge.csv", "timestamp,price\n1,2\n")));
}

TEST_CASE("a file of generation 5 has AIE2PS's events, and 8 bytes in each running cycle") {
  // Event 134 is PORT_RUNNING_0. Payload 0x180 is S2MM 0. The short rows are a microcontroller's own counters.
  const ProfileReport report = profile_of(
      "Target device: ve2\nHardware generation: 5\nClock frequency (MHz): 1000\n"
      "timestamp,column,row,start,end,reset,value,timer,payload,\n"
      "0,4,0,2134,2134,0,0,1000,384,\n0,4,0,28,28,0,0,1000,0,\n0,4,0,30,30,0,77,\n"
      "1,4,0,2134,2134,0,250000,1001000,384,\n1,4,0,28,28,0,500000,1001000,0,\n1,4,0,30,30,0,99,\n");
  REQUIRE(report.tiles.size() == 2);
  const ProfileEntry& output = report.tiles[0];
  CHECK(output.counters[0].event == "PORT_RUNNING_0");
  CHECK(output.counters[0].port == master_port(PortKind::south, 1));
  CHECK(output.metric(Metric::bytes) == 2'000'000);
  CHECK(output.metric(Metric::throughput_mb_s) == 2'000);
  CHECK(output.metric(Metric::peak_mb_s) == 8'000);
  CHECK(report.tiles[1].unit == Unit{tile_at(4, 3), Module::core});
  CHECK(join(report.notes, " ") == Containing{"microcontrollers' own counters, which are left out"});
}

TEST_CASE("a file of XRT 2023.2 gives tiles, ports and figures, across a wrap") {
  const ProfileReport report = profile_of(xrt_file("2023.2"));
  CHECK(report.clock->rate == Megahertz{1250});
  REQUIRE(report.tiles.size() == 4);
  CHECK(report.tiles[0].unit == core_unit);
  CHECK(report.tiles[0].metric(Metric::utilization_percent) == 80);

  const ProfileEntry& input = report.tiles[1];
  CHECK(input.unit == input_unit);
  CHECK(input.direction == Direction::input);
  CHECK(input.channel == 2);
  CHECK(input.counters[0].event == "PORT_RUNNING_0");
  CHECK(input.counters[0].value == 312'500);
  CHECK(input.metric(Metric::throughput_mb_s) == 1'250);
  CHECK(input.metric(Metric::idle_percent) == 25);

  const ProfileEntry& memory_tile = report.tiles[2];
  CHECK(memory_tile.unit == Unit{tile_at(10, 2), Module::memory_tile});
  CHECK(memory_tile.counters[0].port == master_port(PortKind::dma, 3));
  CHECK(memory_tile.metric(Metric::bytes) == 500'000);
  CHECK(report.samples.size() == 12);
  CHECK(report.samples[8].value == 4'295'272'500);
  CHECK(RenderedProfile(report).text == Containing{"not armed"});
}

TEST_CASE("the rows of cores rest on the array's shape, which is stated if it had to be assumed") {
  CHECK(profile_of(xrt_file("2023.2")).notes.front() == Containing{"as on a VEK280"});
  const Geometry small{.generation = Generation::aie_ml, .columns = 17, .rows = 4, .memory_rows = 1};
  const ProfileReport report = profile_of(xrt_file("2023.2"), {.geometry = small});
  CHECK(report.tiles[0].unit.tile == tile_at(10, 2));
  CHECK(RenderedProfile(report).text != Containing{"VEK280"});
}

TEST_CASE("a file of version 1.2 gives metric sets, channels, a byte count and a latency") {
  Design design{.geometry = find_board("vck190")->geometry};
  design.kernels = {{.name = "fir", .tile = tile_at(24, 1)}};
  design.ports = {{.name = "sink", .tile = tile_at(6, 0), .stream = master_port(PortKind::south, 3)},
                  {.name = "late", .tile = tile_at(21, 0), .stream = master_port(PortKind::south, 1)}};
  const ProfileReport report = profile_of(xrt_file("1.2"), {.geometry = design.geometry, .design = design});
  REQUIRE(report.tiles.size() == 5);
  CHECK(report.tiles[0].name == "fir");
  CHECK(report.tiles[0].metric_set == "mm2s_throughputs");
  CHECK(report.tiles[0].direction == Direction::output);
  CHECK(report.tiles[0].metric(Metric::throughput_mb_s) == 1'000);
  CHECK(report.tiles[1].counters[0].event == "GROUP_MEMORY_CONFLICT");
  CHECK(report.tiles[1].counters[0].value == 42);
  CHECK(report.tiles[2].name == "sink");
  // AMD's tutorial gives 1510.96 MB/s for these bytes and cycles.
  CHECK(*report.tiles[3].metric(Metric::throughput_mb_s) == doctest::Approx(1510.96).epsilon(1e-5));
  CHECK(report.tiles[4].metric(Metric::latency_cycles) == 812);
  CHECK(report.tiles[4].peer == "late");
  CHECK(report.samples.back().time == milliseconds(10));
}

TEST_CASE("a file from before generations and payloads is read as the first generation") {
  const ProfileReport report = profile_of(xrt_file("2021.1"));
  CHECK(report.tiles[0].unit == Unit{tile_at(24, 1), Module::core});
  CHECK(report.tiles[0].counters[0].percent == 75);
  CHECK(report.tiles[1].counters[0].event == "GROUP_MEMORY_CONFLICT");
  CHECK(report.notes.front() == Containing{"names no hardware generation"});
}

TEST_CASE("Ryzen AI's single reading has absolute rows and counts, but no window") {
  const ProfileReport report = profile_of(xrt_file("npu"));
  CHECK(report.tiles[0].unit.tile == tile_at(1, 2));
  CHECK(report.tiles[0].metric_set == "heat_map");
  CHECK(report.tiles[0].counters[0].value == 98'765);
  CHECK(!report.tiles[0].counters[0].percent);
  CHECK(!report.window.cycles);
  CHECK(report.notes.front() == Containing{"cannot be ruled out"});
}

TEST_CASE("rows that lie 2^32 cycles apart are possibly wrapped, and a timer that runs backwards was reset") {
  const ProfileReport gap = profile_of(active_rows({{0, 0, 1}, {5'000, 700, 5'000'000'001}}));
  CHECK(gap.tiles[0].counters[0].standing == Standing::possibly_wrapped);
  CHECK(!gap.samples.back().value);

  const ProfileReport reset = profile_of(active_rows({{0, 0, 9'000'000}, {2, 1'000'000, 50}}));
  CHECK(reset.tiles[0].timer_reset);
  CHECK(reset.tiles[0].counters[0].percent == 50);
}

TEST_CASE("--clock beats the file's clock, and a design's does not") {
  const auto rate = [](std::string source) {
    return profile_of(xrt_file("2023.2"), {.clock = Clock{Megahertz{500}, std::move(source)}}).clock->rate.value;
  };
  CHECK(rate("--clock") == 500);
  CHECK(rate("design metadata") == 1250);
}

TEST_CASE("a byte order mark, CRLF, UTF-16, blanks and a lost final comma change nothing") {
  const std::string plain = xrt_file("1.2");
  const std::string expected = RenderedProfile(profile_of(plain)).json;
  std::string windows = "\xEF\xBB\xBF";
  std::string wide = "\xFF\xFE";
  std::string spaced;
  for (const char letter : plain) {
    windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    wide += {letter, '\0'};
    if (letter == '\n' && spaced.ends_with(", ")) spaced.resize(spaced.size() - 2);
    spaced += letter == ',' ? ", " : std::string(1, letter);
  }
  for (const std::string& variant : {windows, wide, spaced})
    CHECK(RenderedProfile(profile_of(variant)).json == expected);
}

TEST_CASE("a spreadsheet's semicolons, tabs, added columns and column order change nothing") {
  const std::string plain = xrt_file("1.2");
  for (const char separator : {';', '\t'}) {
    std::string saved = plain;
    std::ranges::replace(saved, ',', separator);
    CHECK(RenderedProfile(profile_of(saved)).json == RenderedProfile(profile_of(plain)).json);
  }
  const std::string edited =
      "Hardware generation: 1\nClock frequency (MHz): 1000\n"
      "value,timer,remark,timestamp,column,row,start,,more\n0,1,,0,3,0,28,,\n400,1001,late,1,3,0,28,,7\n";
  CHECK(profile_of(edited).tiles[0].counters[0].percent == 40);
  const std::string decimal_commas = "timestamp;column;row;start;value\n0,5;3;0;28;0\n1,75;3;0;28;400\n";
  CHECK(profile_of(decimal_commas).samples.back().time == microseconds(1'250));
}

TEST_CASE("a last row that was cut short is left out, and the report says so") {
  const std::string whole = active_rows({{0, 0, 1}, {1, 500, 1'001}, {2, 900, 2'001}});
  const ProfileReport report = profile_of(whole.substr(0, whole.size() - 7));
  CHECK(!report.window.complete);
  CHECK(report.tiles[0].counters[0].value == 500);
}

TEST_CASE("a bad row or header is refused with its line") {
  const auto refusal = [](const std::string& text) { return error_from([&] { (void)profile_of(text); }); };
  const std::string good = active_rows({{0, 0, 1}});
  CHECK(refusal(good + "1,3,0,28,28,0,lots,5,0,\n") ==
        "readings:6: expected a counter's value from 0 to 4294967295, found 'lots'");
  CHECK(refusal(good + "1,3,0,28\n") == Containing{"readings:6: expected 9 numbers"});
  CHECK(refusal(good + "1,3,0,3080,3080,0,0,5,0,\n") == Containing{"3080 is the number of no event of generation aie"});
  CHECK(refusal("Hardware generation: 40\n" + good) == Containing{"generation 40 is not supported"});
  CHECK(refusal(good + "1,3,0,2134,2134,0,0,5,0,\n") == Containing{"2134 is the number of no event of generation aie"});
  CHECK(refusal("File Version: 2.0\n" + good) == Containing{"version '2.0'"});
}

TEST_CASE("--tile limits entries and samples") {
  const ProfileReport report =
      profile_of(xrt_file("2023.2"), {}, {.tiles = {.ranges = {{input_unit.tile, input_unit.tile}}}});
  REQUIRE(report.tiles.size() == 1);
  CHECK(report.tiles[0].unit == input_unit);
  CHECK(report.samples_taken == 4);
}

}  // namespace aieutil::testing
