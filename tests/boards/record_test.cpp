// `record` around a real process on a board. The xclbins a, b and graph move 4,096, 8,192 and 2,048 bytes; the last is
// for the AI Engine alone. The program ends with status 5 if all its calls succeeded.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <random>

#include "base/text.hpp"
#include "boards/program_rig.hpp"
#include "formats/capture/capture_reader.hpp"
#include "measure/record/application.hpp"
#include "measure/record/pausing.hpp"

namespace aieutil::testing {
namespace {

/// The program is for the host, and the library for the board.
const auto natively = doctest::skip(is_emulated());

void check_clean_end(const Outcome& outcome) {
  CHECK_MESSAGE(outcome.status == 5, outcome.err);
  CHECK_MESSAGE(outcome.err.find("warning") == std::string::npos, outcome.err);
}

}  // namespace

TEST_CASE("an unchanged application is measured from its first cycle to its last, whatever was loaded before" *
          natively) {
  for (const VersalRelease release : {release_2022_1, release_2023_2, release_2024_2, release_2025_2}) {
    for (const auto& [before, steps] : {std::pair{"", "load:a take run"}, std::pair{"b", "load:a take run reset"},
                                        std::pair{"a", "load:a take run"}, std::pair{"a", "take run"}}) {
      const std::string example = fmt::format("{} with '{}': {}", release.kernel, before, steps);
      INFO(example);
      VersalRig rig(release);
      if (*before != '\0') rig.preload(before);
      check_clean_end(rig.record(steps));
      CHECK(rig.bytes_by_design() == "4096");
      CHECK(rig.captured("trace.streams.events") == Containing{R"("intervals":4,)"});
      CHECK(rig.board.node_opens == 1);
      CHECK(rig.board.zocl_handouts + rig.board.list_handouts == 1);
      if (rig.board.has_partition()) CHECK(traces_left_on(rig.board) == "");
      CHECK_FALSE(rig.board.kernel.holder_runs());
    }
  }
}

TEST_CASE("the last readings come before the end of the context that takes the partition with it" * natively) {
  VersalRig rig(release_2025_2);
  check_clean_end(rig.record("context:graph take run end"));
  CHECK_FALSE(rig.board.has_partition());
  CHECK(rig.bytes_by_design() == "2048");
  CHECK(rig.captured("trace.complete") == "true");
  CHECK(rig.captured("capture.notes") == "[]");
}

TEST_CASE("an application that loads several designs gets a capture of each, which --force replaces" * natively) {
  VersalRig rig;
  const Outcome outcome = rig.record("load:a take run load:a load:b take run force:b take run load:graph take run");
  check_clean_end(outcome);
  CHECK(rig.bytes_by_design() == "4096 8192 8192 2048");
  CHECK(outcome.err == Containing{"examine -i " + rig.console.path_of("c/design-4")});
  CHECK(rig.captured("capture.notes") == Containing{"the first of the application's 4 designs"});
  // By now zocl has two slots, and the names can only have come from the application's own xclbin.
  CHECK(rig.captured("trace.streams", 4) == Containing{"fir"});
  check_clean_end(rig.record("load:a take run", "--force"));
  CHECK(rig.bytes_by_design() == "4096");
}

TEST_CASE("loads, resets and ends of contexts at random moments never meet our descriptor, and lose nothing" *
          natively) {
  const unsigned rounds = std::getenv("AIEUTIL_TEST_EVERY_CALL") == nullptr ? 4 : 200;
  for (unsigned seed = 0; seed < rounds; ++seed) {
    std::mt19937 random(seed);
    const VersalRelease release =
        std::array{release_2022_1, release_2023_2, release_2024_2, release_2025_2}.at(seed % 4);
    VersalRig rig(release);
    rig.on_cue = [&] { CHECK(rig.board.load(one_kernel("vek280").load()) == EBUSY); };
    std::vector<std::string> steps;
    std::vector<std::string> bytes;
    const auto add = [&](std::string step) {
      steps.push_back(std::move(step));
      steps.push_back(fmt::format("nap:{}", random() % 1500));
    };
    for (unsigned design = 0; design < 4; ++design) {
      const bool is_first_xclbin = design % 2 == 0;
      const bool in_context = release.zocl_minor >= 18 && random() % 2 == 0;
      add(fmt::format("{}:{}",
                      in_context          ? "context"
                      : random() % 2 == 0 ? "force"
                                          : "load",
                      is_first_xclbin ? "a" : "b"));
      for (const char* step : {"take", "cue", "run"}) add(step);
      if (random() % 2 == 0) add("reset");
      if (in_context) add("end");
      bytes.emplace_back(is_first_xclbin ? "4096" : "8192");
    }
    INFO("seed ", seed, ": ", join(steps, " "));
    check_clean_end(rig.record(join(steps, " ")));
    CHECK(rig.bytes_by_design() == join(bytes, " "));
    CHECK(rig.board.zocl_handouts + rig.board.list_handouts == 4);
  }
}

TEST_CASE("a load that only our own context kept out is made again, and one that fails is not ours to hide" *
          natively) {
  VersalRig rig(release_2024_2);
  SUBCASE("kept out") {
    check_clean_end(rig.record("load:a take run stubborn:a take run"));
    CHECK(rig.board.refused_loads == 1);
    CHECK(rig.bytes_by_design() == "4096 4096");
  }
  SUBCASE("a bad address") {
    CHECK(rig.record("load:a take junk run").status == 5);
    CHECK(rig.bytes_by_design() == "0 4096");
    CHECK(rig.captured("capture.notes", 2) == Containing{"goes on from the capture before it"});
  }
}

TEST_CASE("the handshake still begins the measurement, and needs no further descriptor" * natively) {
  VersalRig rig;
  check_clean_end(rig.record("load:a take handshake handshake run load:b handshake run"));
  CHECK(rig.bytes_by_design() == "4096 8192");
  CHECK(rig.board.zocl_handouts == 2);
}

TEST_CASE("a static program is never met on the array, and the capture says what was left out" * natively) {
  VersalRig rig;
  rig.is_static = true;
  rig.preload("a");
  std::string steps = "load:a take run";
  std::string bytes = "4096";
  SUBCASE("it uses the design that was there") {}
  SUBCASE("it loads its own, and waits") {
    steps = "load:b take handshake run";
    bytes = "8192";
  }
  const Outcome outcome = rig.record(steps);
  CHECK(outcome.status == 5);
  CHECK(outcome.err == Containing{"no samples, no rotation of events and no offload"});
  CHECK(rig.captured("capture.notes") == Containing{"is linked statically"});
  CHECK(rig.bytes_by_design() == bytes);
  CHECK(traces_left_on(rig.board) == "");
}

TEST_CASE("of a program that is neither paused nor waits, only what it leaves is kept" * natively) {
  VersalRig rig;
  rig.preload("a");
  rig.on_cue = [&] { rig.board.inject(fir_tile("vek280"), "DM_ADDRESS_OUT_OF_RANGE"); };
  std::string reason = "is linked statically";
  SUBCASE("static") { rig.is_static = true; }
  SUBCASE("behind a launcher that drops the library") {
    rig.launcher = "env -u LD_PRELOAD";
    reason = "no call of the program's to zocl was seen";
  }
  const Outcome outcome = rig.record("load:b take run force:b take run cue");
  CHECK(outcome.status == 5);
  CHECK(outcome.err == Containing{"there are no counters and no trace"});
  CHECK(outcome.err == Containing{reason});
  CHECK(rig.captured("capture.complete") == "false");
  CHECK(rig.captured("asynchronous_errors.name") == R"(["fir"])");
  CHECK(rig.console.run("examine -i ~/c -r profile").status == 1);
  CHECK_FALSE(rig.board.kernel.holder_runs());
}

TEST_CASE("of two designs side by side one is measured, and the other is named" * natively) {
  VersalRig rig(release_2025_2);
  rig.add_xclbin("west", 3, {.has_logic = false, .columns = Partition{ArrayColumn{0}, 16}});
  rig.add_xclbin("east", 5, {.has_logic = false, .columns = Partition{ArrayColumn{16}, 16}});
  const std::string steps = "context:west take:4096 context:east take:4112 run end end";
  SUBCASE("by default") {
    CHECK(rig.record(steps).err == Containing{"the partition at column 16 was not measured"});
    CHECK(rig.captured("capture.notes") == Containing{"choose it with --partition 16"});
    CHECK(rig.bytes_by_design() == "3072");
  }
  SUBCASE("chosen") {
    check_clean_end(rig.record(steps, "--partition 16"));
    CHECK(rig.bytes_by_design() == "5120");
  }
}

TEST_CASE("an application that loads no design, or none that the settings fit, gives an error and no capture" *
          natively) {
  VersalRig rig;
  CHECK(rig.record("nap:1").err == Containing{"nothing was recorded: no design was seen"});
  rig.settings = "--set tile_based_aie_metrics={37,7}:stalls";
  const Outcome outcome = rig.record("load:a take run load:b");
  CHECK(outcome.status == 5);
  CHECK(outcome.err == Containing{"error"});
  CHECK_FALSE(std::filesystem::exists(rig.console.path_of("c")));
}

TEST_CASE("when the measurement ends early, the application goes on and loads as it likes" * natively) {
  VersalRig rig;
  const std::string steps = "load:a take run cue run load:b take run reset";
  SUBCASE("the duration is over") {
    rig.on_cue = [] {};
    check_clean_end(rig.record(steps, "--duration 0.002"));
    CHECK_FALSE(std::filesystem::exists(rig.console.path_of("c/design-2")));
  }
  SUBCASE("a system call fails") {
    rig.on_cue = [&] { rig.board.kernel.before_call(0, [] { return EIO; }); };
    const Outcome outcome = rig.record(steps);
    CHECK(outcome.status == 5);
    CHECK(outcome.err == Containing{"Input/output error"});
    CHECK(rig.bytes_by_design() == "4096!");
  }
}

TEST_CASE("the programs that a script runs are followed, also when their calls come at once" * natively) {
  VersalRig rig(release_2024_2);
  rig.console.write("script", R"("$@" load:"${0%/*}"/a take run; "$@" take take take & "$@" take take take; wait
      exec "$@" load:"${0%/*}"/b take run)");
  rig.launcher = "sh ~/script";
  check_clean_end(rig.record("nap:1"));
  CHECK(rig.bytes_by_design() == "4096 8192");
}

TEST_CASE("an interrupted recording restores the board, and leaves no temporary file" * natively) {
  VersalRig rig;
  const ScratchFolder scratch;
  std::string steps = "load:a take run cue nap:60000000";
  SUBCASE("paused by the library") {}
  SUBCASE("static") {
    rig.is_static = true;
    steps = "load:a handshake run cue nap:60000000";
  }
  (void)program_path(rig.is_static);
  const std::string usual = scratch_folder();
  rig.on_cue = [] { ::raise(SIGTERM); };
  ::setenv("TMPDIR", scratch.path().c_str(), 1);
  CHECK(rig.record(steps).status == 128 + SIGTERM);
  ::setenv("TMPDIR", usual.c_str(), 1);
  CHECK(rig.bytes_by_design() == "4096!");
  CHECK(traces_left_on(rig.board) == "");
  CHECK(std::filesystem::is_empty(scratch.path()));
}

TEST_CASE("a reset by another process ends a capture as incomplete, and the next design gets its own" * natively) {
  VersalRig rig;
  rig.on_cue = [&] {
    rig.board.kernel.after(milliseconds(1), [&] {
      rig.board.reset();
      // Nothing can keep another process's reset out.
      CHECK(std::exchange(rig.board.kernel.violations, {}).size() == 2);
    });
  };
  CHECK(rig.record("load:a take run cue run load:b take run").err == Containing{"replaced or removed"});
  CHECK(rig.bytes_by_design() == "4096! 8192");
}

TEST_CASE("an error during a recording is in its capture, with its date and its kernel" * natively) {
  VersalRig rig;
  rig.on_cue = [&] { rig.board.inject(fir_tile("vek280"), "DM_ADDRESS_OUT_OF_RANGE"); };
  CHECK(rig.record("load:a take run cue run").status == 5);
  CHECK(rig.captured("asynchronous_errors.name") == R"(["fir"])");
  CHECK(rig.captured("asynchronous_errors") == rig.console.pick("examine -r error", "asynchronous_errors"));
  const auto samples = capture::read_capture(rig.console.path_of("c"), {Part::clocks}).clock_samples;
  REQUIRE(samples.size() > 2);
  CHECK(samples.back().uptime - samples.front().uptime >= milliseconds(4));
}

TEST_CASE("on an NPU each context of the application is measured to its end, and no one else's" * natively) {
  RyzenRig rig;
  SUBCASE("one after the other, the last of them left open") {
    CHECK(rig.record("draw context:32 run end context:32 run").status == 5);
    CHECK(rig.captured("capture.notes", 2) == Containing{"the names are those of --design"});
    CHECK(rig.bytes_by_design() == "4096 8192");
  }
  SUBCASE("beside another process") {
    rig.laptop.contexts.push_back({.pid = 1, .id = 70, .partition = find_board("npu2")->geometry.whole_array()});
    CHECK(rig.record("context:16 run end").err == Containing{"the NPU is shared"});
    CHECK(rig.bytes_by_design() == "4096");
    CHECK(read_file(rig.console.path_of("c/platform.json")) ==
          Containing{R"("partition":{"first_column":0,"columns":4})"});
  }
  SUBCASE("two at once") {
    CHECK(rig.record("context:32 context:32 run end end").err == Containing{"was not measured, because it was in use"});
    CHECK(rig.bytes_by_design() == "4096");
  }
}

TEST_CASE("a library that would end the application is found out beforehand, and a blank in its path does no harm" *
          natively) {
  FakeVersal board;
  const auto device = only_device(board.kernel);
  const Shell shell;
  shell.write("fatal.c", "void _exit(int);\n__attribute__((constructor)) static void fail(void) { _exit(1); }\n");
  shell.ok("cc -shared -fPIC fatal.c -o 'a b.so'");
  const record::PrivateFolder folder;
  CHECK_FALSE(record::CallWatch(folder, shell.path_of("a b.so"), *device->application_calls(nullptr)).library_loads());
}

TEST_CASE("an application carries on whenever record is killed or stopped" * natively) {
  FakeVersal board(release_2024_2);
  const auto device = only_device(board.kernel);
  const auto calls = device->application_calls(nullptr);
  const std::string program = program_path();
  for (const auto& [signal, moment] :
       {std::pair{SIGKILL, 0}, std::pair{SIGKILL, 1}, std::pair{SIGKILL, 2}, std::pair{SIGSTOP, 1}}) {
    const record::PrivateFolder folder;
    const pid_t recorder = ::fork();
    if (recorder == 0) {
      const record::CallWatch watch(folder, build_path("libaieutil-preload.so"), *calls);
      const record::Application application(
          {"sh", "-c", R"("$0" nowhere zocl take reset take; echo $? > "$1.new"; mv "$1.new" "$1")", program,
           folder.path_of("status")},
          watch.variables());
      std::optional<record::PausedCall> call;
      while (moment > 0 && !(call = watch.next())) ::usleep(200);
      if (moment == 2) call->resume();
      ::raise(signal);
      ::_exit(0);
    }
    while (!std::filesystem::exists(folder.path_of("status"))) ::usleep(1000);
    CHECK(read_file(folder.path_of("status")) == "5\n");
    ::waitpid(recorder, nullptr, 0);
  }
}

}  // namespace aieutil::testing
