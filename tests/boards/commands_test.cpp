// Whole commands through the Linux back ends. The workloads move 64 iterations of 256 words: 16,384 in all.
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "boards/console.hpp"

namespace aieutil::testing {
namespace {

constexpr std::string_view examine_all = "examine -r error trace profile -d 0";
constexpr std::string_view count_input = "--set tile_based_interface_tile_metrics=all:input_throughputs";

void configure_main_job(const Console& console) {
  console.write("job.ini", read_file(source_path("examples/xrt.ini")));
  console.ok("configure profile --ini ~/job.ini");
  console.ok("configure trace --ini ~/job.ini --set buffer_size=256K");
}

std::vector<std::string> figures_at(const Console& console) {
  std::vector<std::string> figures;
  for (const char* path : {"asynchronous_errors.tile", "asynchronous_errors.event", "asynchronous_errors.name",
                           "trace.complete", "trace.streams", "profile.clock_mhz", "profile.tiles"}) {
    figures.push_back(console.pick(examine_all, path));
  }
  return figures;
}

}  // namespace

TEST_CASE("the main job gives the same figures through each release's kernel as on the simulator") {
  for (const auto& [release, name] :
       {std::pair{release_2022_1, "vck190"}, std::pair{release_2023_2, "vek280"}, std::pair{release_2024_2, "vek280"},
        std::pair{release_2025_2, "vek280"}, std::pair{release_2025_2, "vek385"}}) {
    const std::string version(release.kernel);
    INFO(version);
    const WorkloadBuilder workload = one_kernel(name).fault(5000, fir_tile(name), "DM_ADDRESS_OUT_OF_RANGE");
    FakeKernel bare;
    const Console desk(bare);
    desk.ok("sim load " + desk.write("w.json", workload.text()));
    configure_main_job(desk);
    desk.ok("sim run");

    FakeVersal board(release, name);
    board.load(workload.load());
    const Console console(board.kernel);
    configure_main_job(console);
    board.run();
    CHECK(figures_at(console) == figures_at(desk));
    CHECK(console.pick(examine_all, "profile.tiles.metrics") == Containing{R"("bytes":65536)"});
    CHECK(console.pick(examine_all, "trace.streams.events") ==
          Containing{name == std::string_view("vek385") ? R"("cycles_high":8192)" : R"("cycles_high":16384)"});
    CHECK(console.pick(examine_all, "asynchronous_errors.name") == R"(["fir"])");
    CHECK(console.pick(examine_all, "simulated") == "false");
    CHECK(console.run("examine -r all").status == 0);

    CHECK(board.kernel.holder_runs());
    console.ok("configure --off");
    CHECK(traces_left_on(board) == "");
  }
}

TEST_CASE("a board gets no trace route that was not compiled in, unless --route asks for it") {
  FakeVersal board;
  board.load(one_kernel("vek280").set("event_trace", false).load());
  const Console console(board.kernel);
  const std::string configure = "configure trace --set tile_based_aie_tile_metrics=all:functions";
  CHECK(console.run(configure).err == Containing{"--route"});
  CHECK(traces_left_on(board) == "");
  console.ok(configure + " --route");
  board.run();
  CHECK(console.pick("examine -r trace", "trace.streams.events") == Containing{R"("intervals":64,)"});
  console.ok("configure --off");
  CHECK(traces_left_on(board) == "");
}

TEST_CASE("after a reload the reports say that the configuration is gone, and nothing touches the new design") {
  FakeVersal board;
  board.load(one_kernel("vek280").load());
  const Console console(board.kernel);
  configure_main_job(console);
  board.load(one_kernel("vek280").load());
  for (const std::string report : {"profile", "trace"}) {
    const Outcome outcome = console.run("examine -r " + report);
    CHECK(outcome.status == 1);
    CHECK(outcome.out == "");
    CHECK(outcome.err == Containing{"the configuration is gone"});
  }
  CHECK(console.run("configure --show").err == Containing{"the configuration is gone"});
  console.ok("examine -r error");
  SUBCASE("--off") {}
  SUBCASE("configuring again") {
    configure_main_job(console);
    board.run();
    CHECK(console.pick(examine_all, "profile.tiles.metrics") == Containing{R"("bytes":65536)"});
  }
  console.ok("configure --off");
  CHECK(traces_left_on(board) == "");
}

TEST_CASE("a trace whose holder was killed is reported as lost, and can be taken off") {
  FakeVersal board;
  board.load(one_kernel("vek280").load());
  const Console console(board.kernel);
  configure_main_job(console);
  board.kernel.kill_holder();
  CHECK(console.run("examine -r trace").err == Containing{"the trace is lost"});
  SUBCASE("--off") {}
  SUBCASE("the remedy that it names") {
    configure_main_job(console);
    board.run();
    CHECK(console.pick(examine_all, "trace.streams.events") == Containing{R"("cycles_high":16384)"});
  }
  console.ok("configure --off");
  // Only its descriptor could detach the buffer.
  CHECK(traces_left_on(board) == "an attached buffer");
}

TEST_CASE("the application's own counters are left to it") {
  FakeVersal board;
  board.load(one_kernel("vek280").load());
  const Resource its_own{{tile_at(10, 0), Module::interface}, ResourceKind::counter, 0};
  board.partition().reservations = {its_own};
  const Console console(board.kernel);
  console.ok(fmt::format("configure profile {}", count_input));
  board.run();
  CHECK(console.pick("examine -r profile", "profile.tiles.metrics") == Containing{R"("bytes":65536)"});
  console.ok("configure --off");
  CHECK(board.partition().reservations == std::set{its_own});
}

TEST_CASE("another user may read what is configured, and cannot change it") {
  if (::geteuid() != 0) return skip_test("only root can play another user");
  FakeVersal board;
  board.load(one_kernel("vek280").load());
  const Console console(board.kernel);
  configure_main_job(console);
  for (const std::string& folder : {board.kernel.state_folder().path_of(""), console.path()})
    ::chmod(folder.c_str(), 0755);
  const auto status_for_nobody = [&](const std::string& line) {
    const pid_t child = ::fork();
    if (child == 0) ::_exit(::setuid(65534) == 0 ? console.run(line).status : 99);
    int outcome = 0;
    ::waitpid(child, &outcome, 0);
    return WEXITSTATUS(outcome);
  };
  CHECK(status_for_nobody("configure --show") == 0);
  for (const char* line : {"configure --off", "configure profile --ini ~/job.ini", "examine -r trace"})
    CHECK_MESSAGE(status_for_nobody(line) == 1, line);
  CHECK(console.ok("configure --show") == Containing{"heat_map"});
}

TEST_CASE("Strix with AMD's driver counts a context's words") {
  FakeRyzen laptop(staging_1_8, one_kernel("npu2").load());
  const Console console(laptop.kernel);
  console.write("design.json", laptop.silicon().loaded_design()->metadata);
  console.ok(fmt::format("configure profile --design ~/design.json {}", count_input));
  laptop.silicon().run();
  CHECK(console.pick("examine -r profile", "profile.tiles.metrics") == Containing{R"("bytes":65536)"});
  laptop.contexts.front().id = 2;
  CHECK(console.run("examine -r profile").err == Containing{"the configuration is gone"});
}

TEST_CASE("the mainline amdxdna gives every report that needs no register access, and a way to the rest [case 18]") {
  FakeRyzen laptop(mainline_with_errors, one_kernel("npu1").load());
  laptop.silicon().run_exactly(Cycles{3000});
  laptop.inject(fir_tile("npu1"), "PM_ADDRESS_OUT_OF_RANGE");
  const Console console(laptop.kernel);
  console.write("design.json", laptop.silicon().loaded_design()->metadata);
  const std::string text = console.ok("examine -r host platform error aie aiemem aieshim -d c5:00.1");
  for (const char* part : {"PM_ADDRESS_OUT_OF_RANGE", "H Clock", "Phoenix"}) CHECK(text == Containing{part});
  console.ok("examine -r all");
  CHECK(console.run("examine -r timestamp").status == 1);

  for (const std::string part : {"profile --set tile_based_aie_metrics=all:stalls",
                                 "trace --route --set tile_based_aie_tile_metrics=all:functions"}) {
    const std::string configure = "configure --design ~/design.json " + part;
    const Outcome refused = console.run(configure);
    CHECK(refused.status == 1);
    CHECK(refused.err == Containing{"configure --dry-run -f transaction -o FILE"});
    console.ok(configure + " --dry-run -f transaction -o ~/plan.bin --force");
    CHECK(read_file(console.path_of("plan.bin")).starts_with({"\0\1\3\6", 4}));
  }
}

TEST_CASE("devices are named as xbutil names them") {
  FakeVersal board;
  const Console console(board.kernel);
  for (const std::string flags : {"-r error", "-d 0 -r error", "-d0 -rerror", "--device=00:00.0 --rep error",
                                  "-d default -r error", "-r error -d", "--batch -d 0:0 -r error"}) {
    CHECK_MESSAGE(console.pick("examine " + flags, "device_id") == R"("0000:00:00.0")", flags);
  }
  CHECK(console.run("examine -r error -d 1").err == Containing{"there is no device '1'; there is 0 (0000:00:00.0)"});
  console.ok("sim load pipeline");
  CHECK(console.run("examine -r error").err == Containing{"choose one with -d: 0 (0000:00:00.0), 1 (sim)"});
}

}  // namespace aieutil::testing
