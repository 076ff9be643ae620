#include "timestamps/stamp_fixtures.hpp"

namespace aieutil::testing {
namespace {

std::string linear_stamp(std::uint32_t id, std::uint64_t cycle) {
  return packed(4, {6, 24, id, 0}) + packed(8, {cycle, 0x1234});
}

std::string linear_block(std::uint32_t core, std::uint8_t type, const std::string& records, std::uint32_t mark = 0) {
  constexpr std::uint64_t size = 2048;
  std::string block = packed(4, {size, core, 2, size - 48 - records.size(), 0x5AA5BCCD, mark, 0, 0, 5, 8}) +
                      packed(2, {2, type}) + packed(4, {0}) + records;
  block += linear_stamp(99, 1);  // Left by an earlier launch.
  block.resize(size);
  return block;
}

std::string ring_stamp(std::uint32_t id, std::uint64_t cycle) {
  return packed(4, {6, 40, id, 3}) + packed(8, {cycle, 0x1234, 8, 0});
}

std::string ring_head(std::uint32_t core, std::uint16_t type, std::uint32_t ring_bytes) {
  return packed(4, {ring_bytes + 104, core, 2, ring_bytes}) + packed(2, {0xAE86, type}) + std::string(36, '\0');
}

TEST_CASE("a linear dump is read block by block, past unused blocks and records of other types") {
  const std::string printed = packed(4, {1, 12}) + "hello, world";
  const auto report = stamp_report(std::string(2048, '\xEE') +
                                   linear_block(1, 2, linear_stamp(0x30, 50) + printed + linear_stamp(7, 70)) +
                                   linear_block(52, 1, linear_stamp(7, 60)));
  CHECK(records_of(report) == "AIV-1 48@50;AIC-2 7@60;AIV-1 7@70;");
  CHECK(report.records[0].stamp.pc == 0x1234);
  CHECK(stamp_text(report) == Containing{"TIME_STAMP_TPIPE"});
  CHECK_FALSE(has_findings(report));
}

TEST_CASE("on Ascend 950 the cube cores start at 72") {
  CHECK(records_of(stamp_report(linear_block(60, 2, linear_stamp(1, 1)) + linear_block(73, 1, linear_stamp(1, 2)))) ==
        "AIV-60 1@1;AIC-1 1@2;");
}

TEST_CASE("a linear block's overflow is reported, by its mark or by a count that passed below zero") {
  CHECK(stamp_report(linear_block(0, 2, linear_stamp(1, 1), 7)).cores.at(0).overflowed);
  std::string records;
  for (unsigned stamp = 0; stamp < 63; ++stamp) records += linear_stamp(1, stamp);
  const auto overran = stamp_report(linear_block(0, 2, records));
  CHECK(overran.records.size() == 62);
  CHECK(overran.cores.at(0).overflowed);
}

TEST_CASE("a ring's file is read to its end, and so are several joined together") {
  const auto report = stamp_report(ring_head(4, 1, 32664) + ring_stamp(7, 10) + ring_stamp(7, 30) +
                                   ring_head(1, 0, 32664) + ring_stamp(7, 20));
  CHECK(records_of(report) == "AIV-4 7@10;AIC-1 7@20;AIV-4 7@30;");
  CHECK(report.records[0].stamp.entry == 8);
  CHECK(report.records[0].stamp.reserved == 0);
}

TEST_CASE("a ring in memory is read from its read offset, round its padding, to its write offset") {
  const std::string ring = ring_stamp(7, 30) + ring_stamp(99, 1) + ring_stamp(7, 10) + packed(4, {10, 8, 0, 0});
  const auto report = stamp_report(ring_head(0, 1, 160) + packed(4, {9, 16}) + packed(8, {96, 0}) + ring +
                                   packed(4, {8, 16}) + packed(8, {48, 4}));
  CHECK(records_of(report) == "AIV-0 7@10;AIV-0 7@30;");
}

TEST_CASE("a dump cut inside its records keeps the whole ones and says so") {
  for (const std::string& dump : {linear_block(0, 2, linear_stamp(7, 1) + linear_stamp(7, 2)).substr(0, 100),
                                  (ring_head(0, 1, 920) + ring_stamp(7, 1) + ring_stamp(7, 2)).substr(0, 120)}) {
    const auto report = stamp_report(dump);
    CHECK(records_of(report) == "AIV-0 7@1;");
    CHECK(has_findings(report));
  }
}

TEST_CASE("XRT's wrapped buffer is put in order and its loss reported, and its constant is not taken for a clock") {
  const auto report = stamp_report(R"({"header": {"clock_freq_MHz": 1000}, "record_timer_ts":
      [{"id": 1, "cycle": 50}, {"id": "1", "cycle": "20"}, {"id": 2, "cycle": 30}]})");
  CHECK(records_of(report) == "? 1@20;? 2@30;? 1@50;");
  CHECK(report.spans.at(0).cycles.max == 30);
  CHECK(report.dropped == std::nullopt);
  CHECK_FALSE(report.clock);
  CHECK(has_findings(report));
  CHECK(error_from([] { return stamp_report("{\"record_timer_ts\":\n[{\"id\": -1, \"cycle\": 1}]}"); }) ==
        Containing{"input:2"});
}

}  // namespace
}  // namespace aieutil::testing
