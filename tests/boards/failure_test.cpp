// Each system call of a command fails in turn, or meets a new design.
#include <cstdlib>
#include <filesystem>

#include "boards/console.hpp"

namespace aieutil::testing {
namespace {

constexpr std::string_view small_job =
    "--set profile.tile_based_aie_metrics=all:stalls --set trace.tile_based_aie_tile_metrics=all:functions "
    "--set buffer_size=64K";

/// To save time the longer commands have only some of their calls tried, unless AIEUTIL_TEST_EVERY_CALL is set.
std::size_t stride_of(std::size_t usual) { return std::getenv("AIEUTIL_TEST_EVERY_CALL") == nullptr ? usual : 1; }

/// Runs `line` once for each of its system calls, with that call failing, and `check` after each run.
void fail_each_call(FakeKernel& kernel, const Console& console, const std::string& line, std::size_t stride,
                    const std::function<void(const Outcome&)>& check) {
  for (std::size_t call = 0;; call += stride_of(stride)) {
    kernel.before_call(call, [] { return EIO; });
    const Outcome outcome = console.run(line);
    const std::string hit = kernel.interrupted_call();
    kernel.before_call(0, nullptr);
    INFO("call ", call, ": ", hit, "\n", outcome.err);
    check(outcome);
    if (!hit.empty()) continue;
    CHECK(outcome.status == 0);
    CHECK(call > 20);
    return;
  }
}

void check_failure_is_clear(const Outcome& outcome) {
  REQUIRE(outcome.status == 1);
  REQUIRE(outcome.err == Containing{"cannot "});
  REQUIRE(outcome.err == Containing{"Input/output error"});
}

}  // namespace

TEST_CASE("a configure whose system call fails says why and leaves nothing, or does its whole job") {
  FakeVersal board(release_2025_2);
  board.load(one_kernel("vek280").load());
  const Console console(board.kernel);
  const std::string configure = fmt::format("configure {}", small_job);
  console.ok(configure);
  const std::string whole_job = traces_left_on(board);
  console.ok("configure --off");
  fail_each_call(board.kernel, console, configure, 1, [&](const Outcome& outcome) {
    if (outcome.status == 0) {
      REQUIRE(traces_left_on(board) == whole_job);
      console.ok("configure --off");
    } else {
      check_failure_is_clear(outcome);
    }
    REQUIRE(traces_left_on(board) == "");
  });
}

TEST_CASE("a configure that fails keeps the configuration that it was to replace") {
  FakeVersal board;
  board.load(one_kernel("vek280").load());
  const Console console(board.kernel);
  const std::string earlier = "configure profile --set tile_based_aie_metrics=all:stalls";
  console.ok(earlier);
  const std::string before = traces_left_on(board);
  fail_each_call(board.kernel, console, "configure profile --set tile_based_aie_metrics=all:execution", 1,
                 [&](const Outcome& outcome) {
                   if (outcome.status == 0) console.ok(earlier);
                   if (outcome.status != 0) check_failure_is_clear(outcome);
                   REQUIRE(traces_left_on(board) == before);
                 });
}

TEST_CASE("a load at any point of a configure leaves the new design untouched, or wholly configured") {
  FakeVersal board;
  const auto load = [&] { return board.load(one_kernel("vek280").load()), 0; };
  const Console console(board.kernel);
  const std::string configure = fmt::format("configure {}", small_job);
  load();
  const std::size_t start = board.kernel.calls();
  console.ok(configure);
  const std::size_t calls = board.kernel.calls() - start;
  const std::vector<std::string> whole_job = board.partition().changed_registers();
  console.ok("configure --off");
  for (std::size_t call = 0; call < calls; call += stride_of(19)) {
    board.kernel.before_call(call, load);
    const Outcome outcome = console.run(configure);
    INFO("call ", call, ": ", outcome.err);
    if (board.partition().changed_registers() != whole_job) {
      REQUIRE(board.partition().changed_registers().empty());
      REQUIRE(console.run("examine -r profile").status == 1);
    }
    console.ok("configure --off");
    REQUIRE(traces_left_on(board) == "");
  }
}

TEST_CASE("an --off whose system call fails can be repeated") {
  FakeVersal board;
  board.load(one_kernel("vek280").load());
  const Console console(board.kernel);
  const std::string configure = fmt::format("configure {}", small_job);
  console.ok(configure);
  fail_each_call(board.kernel, console, "configure --off", 3, [&](const Outcome& outcome) {
    if (outcome.status != 0) {
      check_failure_is_clear(outcome);
      console.ok("configure --off");
    }
    REQUIRE(traces_left_on(board) == "");
    console.ok(configure);
  });
}

TEST_CASE("a record whose system call fails says why, leaves nothing, and marks what it wrote") {
  FakeVersal board;
  board.load(one_kernel("vek280", 2).load());
  const Console console(board.kernel);
  const std::string record = fmt::format("record -o ~/c --duration 0.000002 {}", small_job);
  fail_each_call(board.kernel, console, record, 67, [&](const Outcome& outcome) {
    if (outcome.status != 0) check_failure_is_clear(outcome);
    REQUIRE(traces_left_on(board) == "");
    if (!std::filesystem::exists(console.path_of("c"))) return;
    const std::string manifest = read_file(console.path_of("c/capture.json"));
    REQUIRE(manifest == Containing{outcome.status == 0 ? R"("complete": true)" : R"("complete": false)"});
    std::filesystem::remove_all(console.path_of("c"));
  });
}

TEST_CASE("a configure on Ryzen AI whose system call fails says why, and its --off restores the registers") {
  FakeRyzen laptop(staging_1_8, one_kernel("npu2").load());
  const Console console(laptop.kernel);
  const auto counter_control = [&] {
    const DeviceStep step(laptop.silicon());
    return laptop.silicon().read(fir_tile("npu2"), Offset{0x31500});
  };
  fail_each_call(laptop.kernel, console, "configure profile --set tile_based_aie_metrics={1,0}:stalls", 1,
                 [&](const Outcome& outcome) {
                   if (outcome.status == 0) {
                     REQUIRE(counter_control() != 0);
                     console.ok("configure --off");
                   } else {
                     REQUIRE(outcome.err == Containing{"Input/output error"});
                   }
                   REQUIRE(counter_control() == 0);
                 });
}

}  // namespace aieutil::testing
