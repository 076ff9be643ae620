// Trace through the PL on a board. The workload moves 64 iterations of 256 words: 16,384 in all.
#include <filesystem>

#include "boards/program_rig.hpp"
#include "boards/zocl_movers.hpp"

namespace aieutil::testing {
namespace {

constexpr const char* trace_calls =
    "configure trace --set tile_based_aie_tile_metrics=all:functions --set buffer_size=64K";

WorkloadBuilder with_movers(std::string_view board = "vek280", std::uint64_t iterations = 64) {
  return one_kernel(board, iterations).set("trace_port", "plio");
}

struct TracedThroughLogic {
  explicit TracedThroughLogic(VersalRelease release = release_2023_2) : board(release) {
    board.load(with_movers().load());
    console.ok(trace_calls);
    REQUIRE(board.active_movers() == 3);
  }
  void check_all_is_given_back() {
    console.ok("configure --off");
    CHECK(board.active_movers() == 0);
    CHECK_FALSE(board.kernel.holder_runs());
  }

  FakeVersal board;
  Console console{board.kernel};
};

}  // namespace

TEST_CASE("the movers are those entries of debug_ip_layout that serve the array") {
  std::string layout(8 + 2 * 144, '\0');
  layout[0] = 2;
  layout.replace(8, 5, "\x0A\x00\x2B\x01\x00", 5);  // Bank 5, words of 64 bits, version 1.0.
  layout.replace(16, 4, "\x00\x00\x01\xA4", 4);
  layout.replace(152, 5, "\x0A\x00\x2A\x02\x00", 5);  // For the PL's own trace.
  const std::vector<TraceMover> movers = boards::movers_in(layout, 1);
  REQUIRE(movers.size() == 1);
  CHECK(movers[0].base == 0xA401'0000);
  CHECK(movers[0].word_bytes == 8);
  CHECK(movers[0].bank == 2048 + 5);
  CHECK_FALSE(movers[0].may_circle);
  layout.pop_back();
  CHECK(error_from([&] { (void)boards::movers_in(layout, 0); }) == Containing{"lists 2 entries, but ends at byte 295"});
}

TEST_CASE("the main job gives the same figures through movers, on a board and on the simulator, as through DMA") {
  const auto figures = [](const Console& console, const std::function<void()>& run) {
    console.write("job.ini", read_file(source_path("examples/xrt.ini")));
    console.ok("configure --ini ~/job.ini --set buffer_size=256K");
    run();
    std::vector<std::string> all;
    for (const char* path : {"trace.complete", "trace.streams", "profile.tiles"}) {
      all.push_back(console.pick("examine -r trace profile -d 0", path));
    }
    return all;
  };
  const auto simulated = [&](const WorkloadBuilder& workload) {
    FakeKernel bare;
    const Console desk(bare);
    desk.ok("sim load " + desk.write("w.json", workload.text()));
    return figures(desk, [&] { desk.ok("sim run"); });
  };
  for (const auto& [release, name] : {std::pair{release_2022_1, "vck190"}, std::pair{release_2025_2, "vek280"}}) {
    const std::vector<std::string> expected = simulated(one_kernel(name));
    CHECK(expected[0] == "true");
    CHECK(expected[1] == Containing{R"("cycles_high":16384)"});
    CHECK(simulated(with_movers(name)) == expected);

    FakeVersal board(release, name);
    board.load(with_movers(name).load());
    const Console console(board.kernel);
    CHECK(figures(console, [&board] { board.run(); }) == expected);
    console.ok("configure --off");
    CHECK(traces_left_on(board) == "");
    CHECK(board.active_movers() == 0);
  }
}

TEST_CASE("a mover's buffer outlasts either holder, even once the array has been reset") {
  for (const int killed : {0, 1}) {
    TracedThroughLogic rig;
    rig.board.kernel.kill_holder(killed);
    SUBCASE("and is read") {
      rig.board.run();
      CHECK(rig.console.pick("examine -r trace", "trace.streams.events") == Containing{R"("intervals":64,)"});
    }
    SUBCASE("and the mover is stopped before it is freed") {
      rig.board.reset();
      CHECK(rig.board.active_movers() == 3);
      CHECK(rig.board.movers_on_freed_memory() == 0);
    }
    rig.check_all_is_given_back();
  }
}

TEST_CASE_FIXTURE(TracedThroughLogic, "with both holders killed, the partition keeps a mover's buffer") {
  board.kernel.kill_holder();
  board.run();
  CHECK(board.movers_on_freed_memory() == 0);
  SUBCASE("until a command has stopped the mover") {
    CHECK(console.run("examine -r trace").err == Containing{"the trace is lost"});
    CHECK(board.active_movers() == 0);
    check_all_is_given_back();
  }
  SUBCASE("but not beyond a reset, which is the one ending that is not safe") {
    board.load(with_movers().load(), {.keeps_logic = true});
    CHECK(board.movers_on_freed_memory() == 3);
    CHECK(console.run(trace_calls).err == Containing{"another program has the trace mover"});
  }
}

TEST_CASE("after a load, a mover is stopped if the PL still has it, and left untouched if not") {
  for (const VersalRelease release : {release_2023_2, release_2024_2}) {
    TracedThroughLogic rig(release);
    rig.board.load(with_movers().load(), {.keeps_logic = true});
    rig.console.ok(trace_calls);
    CHECK(rig.board.movers_on_freed_memory() == 0);
    rig.board.load(one_kernel("vek280").load());
    rig.check_all_is_given_back();
  }
}

TEST_CASE_FIXTURE(TracedThroughLogic, "a mover whose saved configuration was lost is stopped all the same") {
  std::filesystem::remove(board.kernel.state_folder().path_of("board-0000:00:00.0.json"));
  check_all_is_given_back();
}

TEST_CASE("a mover that another program runs is not taken from it") {
  FakeVersal board;
  board.load(with_movers().load());
  board.start_foreign_mover();
  CHECK(Console(board.kernel).run(trace_calls).err ==
        Containing{"another program has the trace mover at 0x20280000000"});
  CHECK(traces_left_on(board) == "");
  CHECK(board.active_movers() == 1);
}

TEST_CASE("at no system call of a command is a mover active on memory that only this process keeps") {
  TracedThroughLogic rig;
  // A kill closes descriptors and nothing else. The fake refuses a start on a buffer that is not attached, so it
  // remains to see that none is detached while its mover is active.
  unsigned looks = 0;
  rig.board.kernel.let_others_run = [&](bool /*sleeping*/) {
    ++looks;
    REQUIRE(rig.board.movers_on_unattached_memory() == 0);
  };
  rig.console.ok(trace_calls);
  rig.check_all_is_given_back();
  rig.board.kernel.let_others_run = nullptr;
  CHECK(looks > 100);
}

TEST_CASE("a configure that fails at any call leaves no mover active") {
  FakeVersal board;
  board.load(with_movers().load());
  const Console console(board.kernel);
  const std::size_t stride = std::getenv("AIEUTIL_TEST_EVERY_CALL") == nullptr ? 37 : 1;
  for (std::size_t call = 0;; call += stride) {
    board.kernel.before_call(call, [] { return EIO; });
    const Outcome outcome = console.run(trace_calls);
    const bool was_hit = !board.kernel.interrupted_call().empty();
    board.kernel.before_call(0, nullptr);
    INFO("call ", call, ": ", outcome.err);
    if (outcome.status == 0) console.ok("configure --off");
    REQUIRE(board.active_movers() == 0);
    REQUIRE(traces_left_on(board) == "");
    if (!was_hit) break;
  }
}

TEST_CASE("record reads movers, and says when one has overwritten what was not yet saved") {
  const auto record = [](std::string_view interval) {
    FakeVersal board;
    board.load(with_movers("vek280", 900).load());
    const Console console(board.kernel);
    console.ok(
        fmt::format("record -o ~/c --duration 0.0005 --set trace.tile_based_aie_tile_metrics=all:functions "
                    "--set buffer_size=8K --set reuse_buffer=true --set buffer_offload_interval_us={}",
                    interval));
    CHECK(traces_left_on(board) == "");
    CHECK(board.active_movers() == 0);
    return console.pick("examine -i ~/c", "trace");
  };
  const std::string whole = record("20");
  CHECK(whole == Containing{R"("complete":true)"});
  CHECK(whole == Containing{R"("intervals":900,)"});
  const std::string lapped = record("400");
  CHECK(lapped == Containing{R"("kind":"buffer_full")"});
  CHECK(lapped == Containing{"was overwritten before it was saved"});
}

TEST_CASE("with several xclbins, the movers are known only from an application that was seen to load them" *
          doctest::skip(is_emulated())) {
  VersalRig rig(release_2024_2);
  rig.trace_port = "plio";
  rig.add_xclbin("a", 4);
  rig.board.load(nullptr, {.uuid = numbered_uuid(9), .has_logic = false, .is_array_only = true});
  const Outcome outcome = rig.record("load:a take run");
  CHECK_MESSAGE(outcome.err.find("warning") == std::string::npos, outcome.err);
  CHECK(rig.captured("trace.streams.events") == Containing{R"("intervals":4,)"});
  CHECK(rig.board.active_movers() == 0);
  const std::string design = rig.console.write("d.json", with_movers().load()->loaded_design()->metadata);
  CHECK(rig.console.run(fmt::format("{} --design {}", trace_calls, design)).err ==
        Containing{"cannot safely be asked for their trace movers"});
}

}  // namespace aieutil::testing
