// amdxdna's core dump: as a file, and as `record` gets it at a time-out.
#include <filesystem>

#include "boards/program_rig.hpp"

namespace aieutil::testing {
namespace {

/// mix and echo feed each other by DMA, and there is no buffer to start from.
std::unique_ptr<sim::Simulator> hanging_design() {
  return WorkloadBuilder("npu2", 8)
      .gmio("in", 1)
      .gmio("out", 2)
      .kernel("mix", tile_at(1, 3), 100)
      .kernel("echo", tile_at(3, 3), 100)
      .edge("in", "mix", 16)
      .edge("mix", "echo", 16)
      .edge("echo", "mix", 16)
      .edge("echo", "out", 16)
      .load();
}

/// The program's context gets the design that hangs, and its cue is the time-out.
void hang_and_time_out(RyzenRig& rig) {
  rig.console.write("design.json", hanging_design()->loaded_design()->metadata);
  rig.design = hanging_design;
  rig.on_cue = [&rig] { rig.laptop.time_out(hanging_design()); };
}

}  // namespace

TEST_CASE("a core dump gives the chain that the live NPU gives, and two prove the deadlock") {
  FakeRyzen laptop(staging_1_8, hanging_design());
  const Console console(laptop.kernel);
  console.write("design.json", laptop.silicon().loaded_design()->metadata);
  laptop.silicon().wait(milliseconds(1));
  console.write("first", laptop.core_dump());
  const std::string live = console.pick("examine -r bottleneck --design ~/design.json", "bottleneck.chain");
  console.write("second", laptop.core_dump());
  CHECK(console.pick("examine -i ~/first --design ~/design.json", "bottleneck.chain.name") == R"(["mix","echo"])");
  CHECK(console.pick("examine -i ~/first --design ~/design.json", "bottleneck.chain") == live);
  CHECK(console.pick("examine -i ~/first", "bottleneck.verdict") == "\"unknown\"");
  CHECK(console.pick("examine -i ~/first ~/second", "bottleneck.verdict") == "\"deadlock\"");
  CHECK(console.run("examine -i ~/first --board vck190").err == Containing{"the core dump of an NPU"});
}

TEST_CASE("record ends with the reason for a time-out, and puts the driver's setting back" *
          doctest::skip(is_emulated())) {
  RyzenRig rig;
  hang_and_time_out(rig);
  bool was_on = false;
  std::string steps = "context:16 run cue end";
  SUBCASE("the program ends at once") {}
  SUBCASE("the program goes on, and the user had the dumps on") {
    was_on = true;
    steps = "context:16 run cue nap:100000 end";
  }
  rig.laptop.dumps_at_timeout = was_on;
  const Outcome outcome = rig.record(steps);
  CHECK(outcome.status == 5);
  CHECK(outcome.err == Containing{"a job timed out. Deadlock: mix waits for echo, and echo waits for mix."});
  CHECK(std::filesystem::file_size(rig.console.path_of("c/timeout.dump")) == 4 * 6 << 20);
  CHECK(rig.captured("bottleneck.verdict") == "\"deadlock\"");
  CHECK(rig.laptop.dumps_at_timeout == was_on);
}

TEST_CASE("an array that was wiped without a time-out leaves no dump" * doctest::skip(is_emulated())) {
  RyzenRig rig;
  hang_and_time_out(rig);
  rig.on_cue = [&rig] { rig.laptop.remake(hanging_design()); };
  CHECK(rig.record("context:16 run cue end").err == Containing{"the configuration was wiped"});
  CHECK_FALSE(std::filesystem::exists(rig.console.path_of("c/timeout.dump")));
  CHECK_FALSE(rig.laptop.dumps_at_timeout);
}

TEST_CASE("the dumps that a killed record left on are turned off by configure --off") {
  FakeRyzen laptop(staging_1_8, hanging_design());
  const Console console(laptop.kernel);
  console.ok("configure profile --set tile_based_aie_metrics={1,1}:heat_map");
  REQUIRE(only_device(laptop.kernel)->keep_timeout_dumps());
  CHECK(laptop.dumps_at_timeout);
  console.ok("configure --off");
  CHECK_FALSE(laptop.dumps_at_timeout);
}

}  // namespace aieutil::testing
