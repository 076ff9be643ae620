#include "base/text.hpp"
#include "support/files.hpp"
#include "timestamps/stamp_fixtures.hpp"

namespace aieutil::testing {
namespace {

TEST_CASE("a head line owns the stamps up to the next, and all are sorted by cycle") {
  const auto report = stamp_report(head_line("AIV-10") + stamp_line(7, 30) + stamp_line(7, 50) + head_line("AIC-2") +
                                   stamp_line(7, 10, ", entry is 4.\n") + stamp_line(7, 45, ", entry is 4.\n"));
  CHECK(records_of(report) == "AIC-2 7@10;AIV-10 7@30;AIC-2 7@45;AIV-10 7@50;");
  REQUIRE(report.spans.size() == 2);
  CHECK(report.spans[0].cycles.min == 35);
  CHECK(report.spans[1].cycles.min == 20);
  CHECK(report.dropped == 0);
}

TEST_CASE("stamps are found deep in noise, after other text and across the pieces of a very long line") {
  std::string noise;
  while (noise.size() < 600'000) noise += "CANN Version: 8.5, TimeStamp: 20250101\nDumpTensor: desc=5, addr=0\n";
  const std::string log = noise + "loss=0.3" + stamp_line(1, 5, ".") + stamp_line(1, 6) +
                          std::string((1 << 20) - 3, 'x') + stamp_line(2, 7, ".") + std::string(1 << 17, 'x');
  CHECK(timestamps::looks_like_stamps(*memory_source("log", log)));
  CHECK_FALSE(timestamps::looks_like_stamps(*memory_source("log", noise + "AIEstamp is a word")));
  CHECK(records_of(stamp_report(log)) == "? 1@5;? 1@6;? 2@7;");
}

TEST_CASE("case, blanks, CRLF and UTF-16 change nothing") {
  const std::string log = head_line("AIV-0") + "descId  is\t3 ,rsv is 0 , timeStamp is 9, pcPtr is 1 .\r\n";
  std::string wide = "\xFF\xFE";
  for (const char letter : log) wide += {letter, '\0'};
  for (const std::string& form : {log, to_upper(log), wide, "\xEF\xBB\xBF" + log})
    CHECK(records_of(stamp_report(form)) == "AIV-0 3@9;");
  CHECK(records_of(stamp_report("descId\u00A0is\u00A03, rsv is 0, timeStamp is 9,\u00A0pcPtr is 1.")) == "? 3@9;");
}

TEST_CASE("a stamp that is cut short or out of range is left out, and its line is named") {
  const auto report = stamp_report(stamp_line(1, 5) + "descId is 4294967296, rsv is 0, timeStamp is 1, pcPtr is 1.\n" +
                                   stamp_line(1, 9, ""));
  CHECK(records_of(report) == "? 1@5;");
  CHECK(findings_of(report) == Containing{"input:2: a stamp is cut short"});
  CHECK(findings_of(report) == Containing{"input:3: a stamp is cut short"});
  CHECK(has_findings(report));
}

TEST_CASE("a log merged with the program's output counts each stamp once") {
  const std::string info = "[INFO] RUNTIME(7,app):2025-01-01 PrintInfo: ";
  for (const std::string& head : {head_line("AIV-0") + info + head_line("AIV-0"), std::string()}) {
    const auto report = stamp_report(head + info + stamp_line(7, 10) + info + stamp_line(7, 25) + stamp_line(7, 10) +
                                     stamp_line(7, 25));
    CHECK(report.records.size() == 2);
    CHECK(report.spans.at(0).cycles.max == 15);
    CHECK(findings_of(report) == Containing{"2 exact repeats"});
  }
}

TEST_CASE("two cores that stamp in the same cycle both count") {
  CHECK(stamp_report(head_line("AIV-0") + stamp_line(7, 10) + head_line("AIV-1") + stamp_line(7, 10)).records.size() ==
        2);
  CHECK(stamp_report(stamp_line(7, 10) + stamp_line(7, 20) + stamp_line(7, 10) + stamp_line(7, 21)).spans.at(0).count ==
        2);
}

TEST_CASE("without head lines, stamps pair only with those of the same entry") {
  const auto report = stamp_report(stamp_line(7, 10, ", entry is 1.\n") + stamp_line(7, 12, ", entry is 2.\n") +
                                   stamp_line(7, 110, ", entry is 1.\n") + stamp_line(7, 112, ", entry is 2.\n"));
  CHECK(report.spans.at(0).cycles.min == 100);
  CHECK(report.dropped == std::nullopt);
}

TEST_CASE("a stamp that one launch left open is not closed by the next launch") {
  const auto report = stamp_report(head_line("AIV-0") + stamp_line(7, 10) + head_line("AIV-0") + stamp_line(7, 900) +
                                   stamp_line(7, 905));
  CHECK(report.spans.at(0).cycles.max == 5);
  CHECK(report.unpaired.at(0).last == Cycles{10});
}

TEST_CASE("an overflowed block has lost an unknown number of stamps, not none") {
  const auto report =
      stamp_report("opType=Add, Remain block space is not enough, printing information may be incomplete!\n" +
                   head_line("AIV-3", 7).substr(12) + stamp_line(7, 10));
  CHECK(report.dropped == std::nullopt);
  CHECK(findings_of(report) == Containing{"overflow: the buffer of AIV-3 overflowed"});
}

TEST_CASE("the vendor's own examples are read") {
  const std::optional<std::string> folder = data_path("markers");
  if (!folder) return;
  const auto report_of = [&](const char* name) { return stamp_report(read_file(*folder + "/" + name)); };
  CHECK(records_of(report_of("ascend-8.5-head-and-stamp.log")) == "AIV-0 65577@13806084506158;");
  CHECK(records_of(report_of("ascend-no-entry.log")) == "? 65577@13806084506158;");
  CHECK(report_of("ascend-9-entry.log").records.at(0).stamp.entry == 815603975328116);
  CHECK(report_of("ascend-8.5-tensor-no-stamps.log").records.empty());
  CHECK(report_of("ascend-8.5-assert-no-stamps.log").cores.at(0).name == "AIV-0");
  const auto xrt = report_of("xrt-ml-timeline-wrapped.json");
  CHECK(xrt.records.size() == 16'384);
  CHECK(xrt.spans.size() == 244);
  CHECK(xrt.unpaired.size() == 146);
  CHECK(findings_of(xrt) == Containing{"wrapped"});
}

}  // namespace
}  // namespace aieutil::testing
