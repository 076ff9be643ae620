// Which stamps make a span: never two of different segments, and with --between those of two ids.
#include "base/json.hpp"
#include "support/files.hpp"
#include "timestamps/stamp_fixtures.hpp"

namespace aieutil::testing {
namespace {

using IdsAndCycles = std::vector<std::pair<unsigned, unsigned>>;

std::string timer_file(unsigned segments, const IdsAndCycles& stamps, unsigned bytes = 196'608) {
  std::string records;
  for (const auto& [id, cycle] : stamps)
    records += fmt::format(R"({}{{"id": {}, "cycle": {}}})", records.empty() ? "" : ",\n", id, cycle);
  return fmt::format(R"({{"header": {{"buffer_size": {}, "num_buffer_segments": {}}}, "record_timer_ts": [{}]}})",
                     bytes, segments, records);
}

/// "ids: count x min..max" for each row.
std::string spans_of(const timestamps::TimestampReport& report) {
  std::string text;
  for (const timestamps::SpanSummary& span : report.spans) {
    text += fmt::format("{}: {} x {}..{};", timestamps::describe({span.id, span.end_id}), span.count, span.cycles.min,
                        span.cycles.max);
  }
  return text;
}

timestamps::TimestampReport report_between(const IdsAndCycles& stamps, std::vector<std::string> between) {
  return stamp_report(timer_file(1, stamps), {}, {.between = std::move(between)});
}

TEST_CASE("each segment of record_timer_ts.json is paired by itself") {
  const auto two = stamp_report(timer_file(2, {{1, 1000}, {1, 1500}, {1, 1010}, {1, 1710}}));
  CHECK(spans_of(two) == "1: 2 x 500..700;");
  CHECK(two.dropped == 0);
  CHECK_FALSE(has_findings(two));
  CHECK(spans_of(stamp_report(timer_file(
            2, {{5, 20000}, {5, 23000}, {6, 23100}, {6, 24100}, {5, 20040}, {5, 24040}, {6, 24200}, {6, 26200}}))) ==
        "5: 2 x 3000..4000;6: 2 x 1000..2000;");
  CHECK(spans_of(stamp_report(timer_file(2, {{1, 100}, {1, 50}}))).empty());
  CHECK(findings_of(stamp_report(timer_file(4, {{1, 100}, {1, 50}}))) == Containing{"2 found"});
}

TEST_CASE("a segment that wrapped is put in order, and its loss is reported") {
  // Room for four records in each.
  const auto wrapped = stamp_report(timer_file(2, {{1, 500}, {1, 530}, {1, 300}, {1, 320}, {1, 110}, {1, 150}}, 96));
  CHECK(spans_of(wrapped) == "1: 3 x 20..40;");
  CHECK(has_findings(wrapped));
  CHECK(has_findings(stamp_report(timer_file(2, {{1, 300}, {1, 200}, {1, 100}}))));
}

TEST_CASE("--between gives spans from one id to another, and leaves the other ids as they were") {
  const IdsAndCycles runs{{0, 0}, {9, 5}, {9, 12}, {1, 30}, {2, 34}, {0, 50}, {1, 80}, {2, 86}};
  CHECK(spans_of(report_between(runs, {"0,1"})) == "0 to 1: 2 x 30..30;2: 1 x 52..52;9: 1 x 7..7;");
  const auto chain = report_between(runs, {"0,1", " 0x1, 2", "0,1"});
  CHECK(spans_of(chain) == "0 to 1: 2 x 30..30;1 to 2: 2 x 4..6;9: 1 x 7..7;");
  CHECK(chain.unpaired.empty());
  CHECK(dump_json(report_json(chain)) == Containing{R"("id":1,"name":null,"end_id":2,"end_name":null,"count":2,)"});
}

TEST_CASE("an end without its beginning, and a beginning without its end, stay unpaired") {
  const auto report = report_between({{2, 5}, {1, 10}, {1, 20}, {2, 23}, {1, 40}}, {"1,2"});
  CHECK(spans_of(report) == "1 to 2: 1 x 3..3;");
  CHECK(findings_of(report) == Containing{"3 stamps unpaired"});
  CHECK(findings_of(report_between({{1, 10}}, {"1,8"})) == Containing{"the id 8, which no stamp has"});
}

TEST_CASE("a log of begin and end ids suggests --between, which pairs them within each entry") {
  const std::string log =
      stamp_line(70001, 900040, ", entry is 900000.\n") + stamp_line(70001, 900090, ", entry is 900050.\n") +
      stamp_line(70002, 902040, ", entry is 900000.\n") + stamp_line(70002, 902490, ", entry is 900050.\n");
  CHECK(findings_of(stamp_report(log)) == Containing{"--between 70001,70002"});
  const ScratchFolder folder;
  const auto named =
      stamp_report(log, {}, {.id_names = folder.write("names", "70001 in\n70002 out\n"), .between = {"in,out"}});
  CHECK(spans_of(named) == "70001 to 70002: 2 x 2000..2400;");
  CHECK(stamp_text(named) == Containing{"70001 to 70002  in to out"});
  CHECK(findings_of(report_between({{1, 10}, {1, 20}, {1, 30}}, {})).find("--between") == std::string::npos);
}

TEST_CASE("--between refuses anything but two ids") {
  for (const char* mistake : {"", "1", "1,", "1,2,3", "1:2", "-1,2", "a,b", "1,4294967296"})
    CHECK_THROWS_AS(report_between({}, {mistake}), UsageError);
}

}  // namespace
}  // namespace aieutil::testing
