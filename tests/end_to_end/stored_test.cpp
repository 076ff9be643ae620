// Files that a release wrote. They are never made anew: each later release has to read them as they are.
#include "end_to_end/pipeline.hpp"

namespace aieutil::testing {
namespace {

/// The stored workload moves 8 iterations of 64 words through a kernel that works 1,000 cycles on each.
void check_stored_run(const PipelineShell& shell, const std::string& capture) {
  const std::string examine = "aieutil examine -r all -i " + shell_word(capture);
  CHECK(shell.pick(examine, "[.capture.complete, .trace.complete, .failed_reports]") == "[true,true,[]]");
  CHECK(shell.pick(examine, "[.profile.tiles[].metrics.bytes // empty] | unique") == "[2048]");
  CHECK(shell.pick(examine, R"([.trace.streams[].events[] | select(.name == "PORT_RUNNING_0").cycles_high])") ==
        "[512]");
  CHECK(shell.pick(examine, ".asynchronous_errors[] | [.name, .event.name]") == R"(["fir","DM_ADDRESS_OUT_OF_RANGE"])");
  CHECK(shell.pick(examine, ".timestamps.spans[] | [.id, .count, .max]") == "[7,8,1000]");
  CHECK(shell.pick(examine, "[.bottleneck.name, .platforms[0].clock_mhz, .aie_metadata != null]") ==
        R"(["fir",1000,true])");
}

TEST_CASE("a capture of version 1 opens whole") {
  check_stored_run(PipelineShell(), source_path("tests/stored/capture-1"));
}

TEST_CASE("a timestamp buffer of version 1 opens whole") {
  // The core at (10,3) stamped seven times into room for five: spans of 1,000 and 1,200 cycles, the first of them
  // across cycle 2^32, and the start of a third.
  const PipelineShell shell;
  const std::string examine = "aieutil examine -i " + shell_word(source_path("tests/stored/stamps-1.bin"));
  CHECK(shell.pick(examine, ".timestamps | [.complete, .dropped, .cores[].core]") == R"json([false,2,"(10,3)"])json");
  CHECK(shell.pick(examine, ".timestamps.spans[] | [.id, .count, .min, .max]") == "[7,2,1000,1200]");
  CHECK(shell.pick(examine, ".timestamps.unpaired[] | [.id, .last_cycle]") == "[65577,4294975488]");
  CHECK(shell.pick(examine, "[.timestamps.records[].pc]") == "[1024,1040,1056,1072,1088]");
}

TEST_CASE("a workload of version 1 runs as it did") {
  const PipelineShell shell;
  shell.ok("aieutil sim load " + shell_word(source_path("tests/stored/workload-1.json")));
  shell.ok("aieutil record --ini job.ini -o now");
  check_stored_run(shell, "now");
}

}  // namespace
}  // namespace aieutil::testing
