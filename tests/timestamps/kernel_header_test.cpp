// The kernel header, compiled for the host with a clock that the tests set.
#include <array>
#include <cstdint>

namespace aieutil::testing {
inline std::uint64_t kernel_clock = 0;
}
#define AIEUTIL_STAMPS
#define AIEUTIL_STAMP_BYTES 96
#define AIEUTIL_STAMP_CYCLES() ::aieutil::testing::kernel_clock
#define AIEUTIL_STAMP_POSITION() ::aieutil::stamps::position_of(7, 4)
#include <aieutil/kernel_stamps.hpp>

#include "base/json.hpp"
#include "measure/readings/readings.hpp"
#include "support/workloads.hpp"
#include "timestamps/stamp_fixtures.hpp"

namespace aieutil::testing {
namespace {

std::string bytes_at(const void* start, std::size_t count) { return {static_cast<const char*>(start), count}; }

/// Written out by the documented layout, without the header under test.
std::string tile_buffer(std::uint32_t capacity, std::uint32_t count, std::uint32_t version = 1) {
  return "AIEstamp" + packed(4, {version, capacity, count, 0, 0x00020003, 0});
}

TEST_CASE("a kernel's stamps have the documented bytes") {
  alignas(16) std::array<char, 48> buffer{};
  AIEUTIL_STAMP_OPEN(buffer.data(), buffer.size());
  kernel_clock = 0x1'0000'0002;
  AIEUTIL_STAMP_TO(buffer.data(), 0xFFFFFFFF);
  CHECK(bytes_at(buffer.data(), 36) == "AIEstamp" + packed(4, {1, 1, 1, 0, 0x00070004, 0, 0xFFFFFFFF}));
  CHECK(bytes_at(&buffer[40], 8) == packed(4, {2, 1}));
}

TEST_CASE("the core's own buffer keeps the first stamps, tells their places apart and counts the rest") {
  for (std::uint64_t iteration = 0; iteration < 5; ++iteration) {
    kernel_clock = 1000 * iteration;
    AIEUTIL_STAMP(9);
    kernel_clock += 10 + iteration;
    AIEUTIL_STAMP(9);
  }
  const auto report = stamp_report(std::string(160, '\x55') + bytes_at(&stamps::Core<>::buffer, 96) + "more memory");
  CHECK(records_of(report) == "(7,4) 9@0;(7,4) 9@10;(7,4) 9@1000;(7,4) 9@1011;");
  CHECK(report.dropped == 6);
  CHECK(has_findings(report));
  CHECK(report.records[0].stamp.pc == report.records[2].stamp.pc);
  CHECK(report.records[0].stamp.pc != report.records[1].stamp.pc);
}

TEST_CASE("no size of output buffer is overrun") {
  for (std::uint32_t bytes = 4; bytes <= 100; ++bytes) {
    alignas(16) std::array<char, 128> buffer{};
    buffer.fill('x');
    AIEUTIL_STAMP_OPEN(buffer.data(), bytes);
    for (int stamp = 0; stamp < 10; ++stamp) AIEUTIL_STAMP_TO(buffer.data(), 1);
    CHECK(bytes_at(&buffer[bytes], buffer.size() - bytes) == std::string(buffer.size() - bytes, 'x'));
  }
}

TEST_CASE("a larger buffer is used up to 1 MB") {
  std::vector<std::uint32_t> buffer(1 << 19);
  AIEUTIL_STAMP_OPEN(buffer.data(), 2 << 20);
  for (int stamp = 0; stamp < 70'000; ++stamp) AIEUTIL_STAMP_TO(buffer.data(), 1);
  CHECK(buffer[4] == 65'534);
  CHECK(buffer[5] == 70'000 - 65'534);
  CHECK(buffer[1 << 18] == 0);
}

TEST_CASE("a damaged buffer is reported, and what is whole is read") {
  const auto cut = stamp_report(tile_buffer(8, 3) + packed(4, {5, 0, 70, 0, 5, 0}));
  CHECK(records_of(cut) == "(2,3) 5@70;");
  CHECK(findings_of(cut) == Containing{"cut short after 1 of its 3 stamps"});
  CHECK(findings_of(stamp_report(tile_buffer(2, 3))) == Containing{"claims 3 stamps in room for 2"});
  CHECK(error_from([] { return stamp_report(tile_buffer(2, 0, 2)); }) == Containing{"version 2"});
}

TEST_CASE("a timer that is reset between two stamps makes no span") {
  const auto report = stamp_report(tile_buffer(3, 3) + packed(4, {5, 0, 900, 0, 5, 0, 10, 0, 5, 0, 40, 0}));
  REQUIRE(report.spans.size() == 1);
  CHECK(report.spans[0].cycles.max == 30);
  CHECK(findings_of(report) == Containing{"timer was reset"});
}

TEST_CASE("the simulator's stamps are read through the driver on every generation") {
  for (const std::string_view board : {"vck190", "vek280", "npu2"}) {
    const auto device = WorkloadBuilder(board, 200)
                            .gmio("in", 2)
                            .gmio("out", 3)
                            .kernel("fir", tile_at(2, 3), 500, {{"timestamps", Json::array({41})}})
                            .edge("in", "fir", 16)
                            .edge("fir", "out", 16)
                            .load();
    const Geometry geometry = *device->info().geometry;
    device->run();
    const timestamps::StampLog log =
        timestamps::read_from_device(*device, {.geometry = geometry, .partition = device->loaded_design()->partition});
    const auto report = timestamps::analyse(log, {}, {});
    REQUIRE(report.spans.size() == 1);
    CHECK(report.cores.at(0).name == "(2,3)");
    CHECK(report.spans[0].id == 41);
    CHECK(report.spans[0].cycles.median == doctest::Approx(500).epsilon(0.005));
    CHECK(report.records.size() + *report.dropped == 400);
    REQUIRE(timestamps::last_stamps(log).size() == 1);
    CHECK(timestamps::last_stamps(log)[0].cycle == report.records.back().stamp.cycle);
  }
}

}  // namespace
}  // namespace aieutil::testing
