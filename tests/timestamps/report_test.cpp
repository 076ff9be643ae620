#include "base/json.hpp"
#include "support/files.hpp"
#include "timestamps/stamp_fixtures.hpp"

namespace aieutil::testing {
namespace {

std::string one_span() { return head_line("AIV-0") + stamp_line(65577, 1000) + stamp_line(65577, 1100); }

std::string names_error(std::string text) {
  return error_from([&] { return timestamps::read_id_names(memory_source("names", std::move(text))); });
}

TEST_CASE("spans of 1 to 200 cycles have the median 100 and the p99 198") {
  std::string log = head_line("AIV-0");
  for (std::uint64_t span = 0; span < 200; ++span)
    log += stamp_line(7, 1000 * span) + stamp_line(7, 1000 * span + span * 7 % 200 + 1);
  const auto report = stamp_report(log + stamp_line(7, 999'999));
  const timestamps::SpanSummary& span = report.spans.at(0);
  CHECK(span.count == 200);
  CHECK(span.cycles.min == 1);
  CHECK(span.cycles.median == 100);
  CHECK(span.cycles.p99 == 198);
  CHECK(span.cycles.max == 200);
  CHECK(report.unpaired.at(0).count == 1);
}

TEST_CASE("times appear only with a clock, and an AI Engine's is not Ascend's") {
  const auto json_with = [](std::optional<Clock> clock) {
    return dump_json(report_json(stamp_report(one_span(), {.clock = std::move(clock)})));
  };
  CHECK(json_with(Clock{Megahertz{50}, "--clock"}) == Containing{R"("median_ns":2000,)"});
  CHECK(json_with(std::nullopt) == Containing{R"("median_ns":null,)"});
  CHECK(json_with(Clock{Megahertz{1250}, "design metadata"}) == Containing{R"("clock_mhz":null,)"});
}

TEST_CASE("verbose text has PrintTimeStamp's own line") {
  const std::string line =
      "descId is 65577, rsv is 0, timeStamp is 13806084506158, pcPtr is 20619064414544, entry is 0.";
  CHECK(stamp_text(stamp_report(line), true) == Containing{line + "\n"});
}

TEST_CASE("ids take names from lines, from JSON or from the Ascend profiler's file") {
  const ScratchFolder folder;
  for (const char* names :
       {"# ids\n65577 main loop\n", "id,name\r\n0x10029,\"main loop\"\r\n", "id;name;checked\n65577;main loop;yes\n",
        "65577,\"main loop\",\n", R"({"65577": "main loop"})",
        R"({"mc2_trace_config": {"descid_display": {"0x10029": "main loop"}}})"}) {
    StringOutput output;
    CsvWriter csv(output);
    write_csv(stamp_report(one_span(), {}, {.id_names = folder.write("names", names)}), csv);
    CHECK(output.text() ==
          "core,id,name,cycle,pc,time_ns\nAIV-0,65577,main loop,1000,4096,\nAIV-0,65577,main loop,1100,4096,\n");
  }
}

TEST_CASE("Ascend's built-in names belong to Ascend's stamps alone") {
  CHECK(timestamps::IdNames{}.find(timestamps::Vendor::ascend, 0x90) == "TIME_STAMP_TILING_DATA");
  CHECK(timestamps::IdNames{}.find(timestamps::Vendor::aieutil, 0x90) == std::nullopt);
}

TEST_CASE("a mistake in a file of names is located") {
  CHECK(names_error("1 a\nfir 2\n") == Containing{"names:2: expected a 32-bit id"});
  CHECK(names_error("1 a\n0x1 b\n") == Containing{"names:2: id 1 is already named 'a'"});
  CHECK(names_error("7\n") == Containing{"names:1: id 7 has no name"});
}

TEST_CASE("a range of cycles keeps the spans that lie wholly in it") {
  const auto report = stamp_report(one_span() + stamp_line(65577, 1200) + stamp_line(65577, 1230), {},
                                   {.cycles = CycleRange{Cycles{1050}, Cycles{1300}}});
  CHECK(report.records.size() == 3);
  CHECK(report.spans.at(0).cycles.max == 30);
}

TEST_CASE("logs that were merged, stored and read back give one report") {
  timestamps::StampLog log = timestamps::read_stamps(memory_source("first", one_span()));
  merge(log, timestamps::read_stamps(memory_source("second", head_line("AIV-1") + stamp_line(3, 1050))));
  const std::string stored = dump_json(stored_json(log));
  CHECK(records_of(timestamps::analyse(timestamps::read_stored_stamps(memory_source("stored", stored)), {}, {})) ==
        "AIV-0 65577@1000;AIV-1 3@1050;AIV-0 65577@1100;");
}

}  // namespace
}  // namespace aieutil::testing
