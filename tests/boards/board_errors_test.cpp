// Errors on their way from the silicon through each driver's sources to the report.
#include "analysis/errors/error_report.hpp"
#include "boards/workbench.hpp"

namespace aieutil::testing {
namespace {

errors::ErrorReport report_of(boards::Kernel& kernel, const ReportOptions& options = {}) {
  const auto device = only_device(kernel);
  return errors::analyse(device->error_log(), {.geometry = device->info().geometry}, options);
}

std::vector<std::string> events_in(const errors::ErrorReport& report) {
  std::vector<std::string> events;
  for (const errors::ErrorRow& row : report.rows) {
    events.push_back(fmt::format("{} {}", to_string(row.record.tile.value()), row.record.event_name.value()));
  }
  return events;
}

}  // namespace

TEST_CASE("an error that the log, zocl and sysfs all tell is one row, dated and in order") {
  for (const VersalRelease release : {release_2023_2, release_2024_2}) {
    FakeVersal board(release);
    board.load(one_kernel("vek280").load());
    board.kernel.sleep(milliseconds(2));
    board.inject(tile_at(10, 3), "DM_ADDRESS_OUT_OF_RANGE");
    board.kernel.sleep(milliseconds(3));
    board.inject(tile_at(10, 0), "DMA_S2MM_ERROR");
    const errors::ErrorReport report = report_of(board.kernel);
    REQUIRE(events_in(report) == std::vector<std::string>{"(10,3) DM_ADDRESS_OUT_OF_RANGE", "(10,0) DMA_S2MM_ERROR"});
    CHECK(report.rows[0].record.uptime == milliseconds(100'002));
    CHECK(report.rows[1].record.wall_time == FakeKernel::booted_at + milliseconds(100'005));
    CHECK(report.rows[0].other_sources == std::vector<std::string>{"sysfs"});
    CHECK(report.rows[1].other_sources.size() == (release.zocl_minor < 18 ? 2 : 1));
    CHECK(errors::module_name(report.rows[1].code) == "MODULE_AIE_PL");
  }
}

TEST_CASE("a burst that passes the log's rate limit loses no error") {
  FakeVersal board;
  board.load(one_kernel("vek280").load());
  for (unsigned column = 0; column < 38; ++column) board.inject(tile_at(column, 0), "CONTROL_PKT_ERROR");
  CHECK(report_of(board.kernel).rows.size() == 38);
}

TEST_CASE("the same error in two runs is two rows, and --since load keeps the present run's") {
  FakeVersal board;
  for (int run = 0; run < 2; ++run) {
    board.load(one_kernel("vek280").load());
    board.kernel.sleep(milliseconds(1));
    board.inject(tile_at(10, 3), "DM_ADDRESS_OUT_OF_RANGE");
    board.kernel.sleep(milliseconds(1));
  }
  CHECK(report_of(board.kernel).rows.size() == 2);
  const errors::ErrorReport present = report_of(board.kernel, {.since = "load"});
  REQUIRE(present.rows.size() == 1);
  CHECK(present.rows[0].record.uptime == milliseconds(100'003));
}

TEST_CASE("a log that may not be read, or was overwritten, is reported, and sysfs still gives the error") {
  FakeVersal board(release_2024_2);
  board.load(one_kernel("vek280").load());
  board.inject(tile_at(10, 3), "DM_ECC_ERROR_2BIT");
  std::optional<std::string> ErrorSource::*told = &ErrorSource::problem;
  std::string expected = "kernel.dmesg_restrict";
  SUBCASE("EPERM") { board.kernel.deny("/dev/kmsg", EPERM); }
  SUBCASE("EPIPE") {
    board.kernel.overwrite_log(4);
    told = &ErrorSource::loss;
    expected = "overwritten";
  }
  const errors::ErrorReport report = report_of(board.kernel);
  REQUIRE(events_in(report) == std::vector<std::string>{"(10,3) DM_ECC_ERROR_2BIT"});
  CHECK(report.rows[0].record.uptime == std::nullopt);
  CHECK((report.sources.front().*told).value() == Containing{expected});
}

TEST_CASE("every amdxdna gives each error once, with its tile and event") {
  for (const XdnaRelease release : {mainline_6_14, mainline_with_errors, staging_1_8}) {
    FakeRyzen laptop(release, one_kernel("npu1").load());
    laptop.inject(tile_at(1, 2), "PM_ADDRESS_OUT_OF_RANGE");
    laptop.kernel.sleep(milliseconds(1));
    laptop.inject(tile_at(1, 1), "DMA_S2MM_ERROR");
    const errors::ErrorReport report = report_of(laptop.kernel);
    REQUIRE(events_in(report) == std::vector<std::string>{"(1,2) PM_ADDRESS_OUT_OF_RANGE", "(1,1) DMA_S2MM_ERROR"});
    CHECK(report.rows[1].record.module == Module::memory_tile);
    CHECK(report.rows[1].record.wall_time == FakeKernel::booted_at + milliseconds(100'001));
    CHECK(report.rows[1].other_sources.size() == (release.minor >= 2 ? 2 : 1));

    laptop.kernel.deny("/dev/kmsg", EPERM);
    CHECK(report_of(laptop.kernel).rows.size() == 2);
  }
}

TEST_CASE("an error from before a suspend gets no date, because the log's clock stood still") {
  FakeRyzen laptop(mainline_6_14, one_kernel("npu1").load());
  laptop.inject(tile_at(1, 2), "PM_ADDRESS_OUT_OF_RANGE");
  laptop.kernel.sleep(milliseconds(1));
  laptop.kernel.log("PM: suspend exit");
  laptop.inject(tile_at(1, 2), "DM_ADDRESS_OUT_OF_RANGE");
  const errors::ErrorReport report = report_of(laptop.kernel);
  REQUIRE(events_in(report) ==
          std::vector<std::string>{"(1,2) PM_ADDRESS_OUT_OF_RANGE", "(1,2) DM_ADDRESS_OUT_OF_RANGE"});
  CHECK_FALSE(report.rows[0].record.wall_time.has_value());
  CHECK(report.rows[1].record.wall_time.has_value());
}

TEST_CASE("an NPU none of whose sources can be read fails, and does not say that there are no errors") {
  FakeRyzen laptop(mainline_6_14, one_kernel("npu1").load());
  laptop.contexts.clear();
  laptop.kernel.deny("/dev/kmsg", EPERM);
  CHECK(error_from([&] { report_of(laptop.kernel); }) == Containing{"no source of errors could be read"});
  CHECK_FALSE(only_device(laptop.kernel)->readiness().can(boards::Ability::errors));
}

}  // namespace aieutil::testing
