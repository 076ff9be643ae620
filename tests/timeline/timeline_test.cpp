#include "analysis/timeline/timeline.hpp"

#include <algorithm>
#include <map>
#include <random>

#include "base/json_field.hpp"
#include "base/text.hpp"
#include "render/timeline/byte_buffer.hpp"
#include "render/timeline/change_sorter.hpp"
#include "render/timeline/write.hpp"
#include "support/checks.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {
namespace {

using namespace timeline;

/// A tile with a wire, marks and a counter from cycle 1,000 on, and a host call around them.
class Sample final : public TimelineSource {
 public:
  void declare(Outline& outline) override {
    tile_ = outline.add_group({.name = "(1,2) core \"fir\"\n"}, Tick{1000});
    stall_ = outline.add_track({.group = tile_, .name = "LOCK_STALL"});
    marks_ = outline.add_track({.group = tile_, .name = "marks", .kind = TrackKind::instants});
    rate_ = outline.add_track({.group = tile_, .name = "rate", .kind = TrackKind::counter});
    const GroupId host = outline.add_group({.name = "host", .domain = Domain::host}, host_start);
    calls_ = outline.add_track({.group = host, .name = "calls"});
    outline.add_note("A note with $end in it.");
  }

  void emit(Sink& sink) override {
    sink.intervals(std::array{Interval{.track = stall_, .stretch = {Tick{1500}, Tick{1501}}, .cycle = Cycles{500}},
                              Interval{.track = stall_, .stretch = {Tick{1010}, Tick{1135}}, .cycle = Cycles{10}}});
    sink.unobserved(tile_, {Tick{1200}, Tick{1300}});
    sink.instant(marks_, Tick{1250}, "fault", std::array{Argument{.name = "code", .value = std::int64_t{-3}}});
    sink.counter(rate_, Tick{1100}, 2.5);
    sink.span(calls_, {host_start, host_start + Tick{5000}}, "run", std::array{Argument{.name = "by", .value = "me"}});
  }

  static constexpr Tick host_start{1'700'000'000'000'000'001};

 private:
  GroupId tile_;
  TrackId stall_, marks_, rate_, calls_;
};

/// Cycle 1,000 is 2,000 ns into the host call.
const TimeBase linked{.clock = Clock{.rate = Megahertz{1250}, .source = "device"},
                      .link = HostLink{.tile = Tick{2250}, .host = Sample::host_start + Tick{3000}}};

std::string written(Format format, const TimeBase& time_base = linked) {
  Sample sample;
  StringOutput output;
  write_timeline(format, time_base, std::array<TimelineSource*, 1>{&sample}, output);
  return output.text();
}

/// Each signal's changes as "value@time".
std::map<std::string, std::string> changes_in(std::string_view vcd) {
  std::map<std::string_view, std::string> names;
  std::map<std::string, std::string> changes;
  std::string_view time;
  for (const std::string_view line : split(vcd, '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (line.starts_with("$var")) names[words.at(3)] = words.at(4);
    if (line.starts_with('#')) time = line.substr(1);
    if (time.empty() || line.empty() || line.front() == '#' || line.front() == '$' || line.starts_with("rnan"))
      continue;
    const std::string_view code = words.size() == 2 ? words[1] : line.substr(1);
    changes[names.at(code)] += fmt::format("{}@{} ", trim(line.substr(0, line.size() - code.size())), time);
  }
  return changes;
}

}  // namespace

TEST_CASE("Chrome's JSON has every kind of event, in microseconds on one axis") {
  const std::string text = written(Format::chrome);
  CHECK(parse_json(text, "chrome")["otherData"]["time_unit"].as_string() == "us");
  CHECK(text == Containing{R"("name":"LOCK_STALL","ts":2.008,"dur":0.100,"args":{"cycle":10,"cycles":125})"});
  CHECK(text == Containing{R"("name":"fault","ts":2.200,"args":{"code":-3})"});
  CHECK(text == Containing{R"("name":"rate","ts":2.080,"args":{"value":2.5})"});
  CHECK(text == Containing{R"("name":"run","ts":0.000,"dur":5.000,"args":{"by":"me"})"});
}

TEST_CASE("a measured rate replaces the nominal one, and clocks that are not linked are said not to be") {
  TimeBase drifting = linked;
  drifting.link->measured_rate = Megahertz{1000};
  CHECK(written(Format::chrome, drifting) == Containing{R"("ts":1.760,"dur":0.125)"});
  for (const Format format : {Format::perfetto, Format::chrome, Format::vcd}) {
    CHECK(written(format, {}) == Containing{"one cycle is one unit"});
    CHECK(written(format, {.clock = linked.clock}) == Containing{"cannot be compared"});
  }
}

TEST_CASE("protoc reads the Perfetto file") {
  const Shell shell;
  if (!shell.has_tools("protoc")) return;
  shell.write("out", written(Format::perfetto));
  const std::string fields = shell.ok("protoc --decode_raw < out | tr -d ' \\n'");
  CHECK(fields == Containing{R"(2{1:12:"LOCK_STALL"})"});
  CHECK(fields == Containing{"1{8:200810:113:211{9:111:110:14{1:13:10}4{1:23:125}}}1{8:210810:111{9:211:1}}"});
  CHECK(fields == Containing{"8:208011{44:0x40040000000000009:411:3}10:1"});
}

TEST_CASE("the VCD is in time order, and GTKWave's tools read the same changes back") {
  const std::string text = written(Format::vcd);
  const std::map<std::string, std::string> changes = changes_in(text);
  CHECK(text == Containing{"$timescale 1 ps $end\n$scope module _1_2_core_fir $end"});
  CHECK(changes.at("LOCK_STALL") == "0@0 1@2008000 0@2108000 x@2160000 0@2240000 1@2400000 0@2400800 ");
  CHECK(changes.at("marks") == "1@2200000 ");
  CHECK(changes.at("rate") == "r2.5@2080000 ");
  CHECK(changes.at("calls") == "1@0 0@5000000 ");

  const Shell shell;
  if (!shell.has_tools("vcd2fst")) return;
  shell.write("out.vcd", text);
  const std::string read_back = shell.ok("vcd2fst out.vcd out.fst >&2 && fst2vcd out.fst");
  for (const char* name : {"LOCK_STALL", "rate", "calls"}) CHECK(changes_in(read_back).at(name) == changes.at(name));
}

TEST_CASE("changes that do not fit in memory are sorted through files, and equal times keep their order") {
  std::mt19937 random(3);
  ChangeSorter sorter(50, 3);
  std::vector<std::pair<std::uint64_t, std::uint32_t>> expected;
  for (std::uint32_t index = 0; index < 5000; ++index) {
    expected.emplace_back(random() % 700, index);
    sorter.add({.time = expected.back().first, .target = index});
  }
  std::ranges::sort(expected);
  std::vector<std::pair<std::uint64_t, std::uint32_t>> sorted;
  sorter.drain([&](std::span<const Change> changes) {
    for (const Change& change : changes) sorted.emplace_back(change.time, change.target);
  });
  CHECK(sorted == expected);
}

TEST_CASE("numbers of every length are printed as the standard library prints them") {
  std::mt19937_64 random(9);
  std::vector<std::uint64_t> numbers{0, 9, 10, 9999, 10'000, 99'999'999, 100'000'000, UINT64_MAX};
  for (unsigned index = 0; index < 20'000; ++index) numbers.push_back(random() >> index % 64);
  for (const std::uint64_t number : numbers) {
    std::array<char, decimal_room> text{};
    CHECK(std::string(text.data(), put_decimal(text.data(), number)) == std::to_string(number));
  }
}

}  // namespace aieutil::testing
