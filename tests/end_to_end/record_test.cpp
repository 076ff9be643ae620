#include "end_to_end/pipeline.hpp"

namespace aieutil::testing {
namespace {

/// Starts a recording that goes on until it gets `signal`.
std::string record_until(std::string_view signal) {
  return fmt::format(R"(aieutil record -o c --force --ini job.ini -- sh -c 'echo $$ > app; exec sleep 60' & pid=$!
      until [ -s app ] && [ $(cat c/profile.txt | wc -l) -gt 4 ]; do sleep 0.01; done
      kill -{} $pid; wait $pid; status=$?; kill $(cat app); exit $status)",
                     signal);
}

TEST_CASE("a capture gives the device's reports after it has been moved and the device is gone [case 40]") {
  const PipelineShell shell;
  const std::string figures =
      "[.asynchronous_errors[].event, .trace.streams, [.profile.tiles[] | .name, .cycles, .metrics.bytes]]";
  shell.ok("aieutil configure --ini job.ini && aieutil sim run");
  const std::string live = shell.pick("aieutil examine -r error trace profile", figures);

  shell.ok("aieutil sim load pipeline");
  const Outcome outcome = shell.run("aieutil record -d sim --ini job.ini -o c");
  CHECK(outcome.err == Containing{"settings from job.ini"});
  CHECK(outcome.err == Containing{"wrote the capture c"});
  CHECK(shell.ok("aieutil configure --show") == Containing{"Nothing is configured"});
  shell.ok("aieutil sim reset && mkdir far && mv c far/away");
  CHECK(shell.pick("aieutil examine -i far/away", figures) == live);
  CHECK(shell.pick("aieutil examine -i far/away", "[.simulated, .capture.complete]") == "[true,true]");
}

TEST_CASE("record passes on its program's status, and keeps no capture if that cannot start") {
  const PipelineShell shell;
  CHECK(shell.run("aieutil record -o c -- sh -c 'exit 7'").status == 7);
  CHECK(shell.ok("jq -c '[.complete, .command_status]' c/capture.json") == "[true,7]\n");
  CHECK(shell.run("aieutil record -o c -- true").err == Containing{"--force"});
  CHECK(shell.run("mkdir mine && touch mine/file && aieutil record -o mine --force").err ==
        Containing{"not a capture"});
  // Under qemu, posix_spawn cannot tell a program that did not start from one that ended with status 127.
  if (is_emulated()) return;
  CHECK(shell.run("aieutil record -o c --force -- ./missing").err == Containing{"cannot run './missing'"});
  CHECK(shell.ok("jq .command_status c/capture.json; ls -d c*") == "7\nc\n");
}

TEST_CASE("--force replaces what record wrote, and leaves the user's files where they are") {
  const PipelineShell shell;
  shell.ok("aieutil record -o c --ini job.ini && cp job.ini c && mkdir c/plots && touch c/host-7.spans");
  shell.ok("echo mine | tee c/notes.txt c/plots/profile.txt c/host-7.spans.bak");
  const std::string again = "aieutil sim load pipeline && aieutil record -o c --force ";
  shell.ok(again + "--ini c/job.ini --set aie_trace=false -- cat c/notes.txt");
  CHECK(shell.ok("cmp job.ini c/job.ini && cat c/notes.txt c/plots/profile.txt c/host-7.spans.bak") ==
        "mine\nmine\nmine\n");
  CHECK(shell.run("ls -A c | grep -e trace -e '^[.]' -e 'spans$'").out == "");

  // This capture has no trace, so the file is the user's.
  shell.ok("echo mine > c/trace-0.bin");
  CHECK(shell.run(again).err == Containing{"c/trace-0.bin is not part of the capture"});
  shell.write("other/capture.json", R"({"files": ["data"]})");
  CHECK(shell.run("aieutil record -o other --force").err == Containing{"not a capture"});
}

TEST_CASE("a record that keeps nothing brings back the earlier capture, and leaves what its program wrote") {
  const PipelineShell shell;
  shell.ok("aieutil record -o c --ini job.ini && cp -r c before");
  CHECK(shell.run("aieutil record -o c --force --set tile_based_aie_metrics={37,7}:stalls").status == 1);
  CHECK(shell.run("diff -r before c").out == "");
  CHECK(shell.run("mkdir e && aieutil record -o e --set tile_based_aie_metrics={37,7}:stalls; rmdir e").status == 0);
}

TEST_CASE("a capture that is being recorded is not replaced") {
  const PipelineShell shell;
  const Outcome outcome = shell.run("aieutil record -o c -- aieutil record -o c --force");
  CHECK(outcome.status == 1);
  CHECK(outcome.err == Containing{"another 'aieutil record' is writing c"});
  CHECK(shell.pick("aieutil examine -i c", ".capture.complete") == "true");
}

TEST_CASE("a recording of a workload that has finished says so") {
  const PipelineShell shell;
  CHECK(shell.run("aieutil record -o a").err.find("warning") == std::string::npos);
  CHECK(shell.run("aieutil record -o b").err == Containing{"warning: the workload had finished"});
  CHECK(shell.ok("aieutil examine -i b -r error") == Containing{"the workload had finished"});
}

TEST_CASE("a program that calls the handshake goes on once it is being measured") {
  const PipelineShell shell;
  shell.write("app.c", "#include <aieutil/handshake.h>\nint main(void) { return 40 + aieutil_wait_until_ready(); }\n");
  shell.ok(
      fmt::format("cc -Wall -Wextra -Werror -I {} app.c -o app", shell_word(source_path("lib/handshake/include"))));
  CHECK(shell.run("./app").status == 40);
  CHECK(shell.run("aieutil record -o c -- ./app").status == 41);
  CHECK(shell.pick("aieutil examine -i c", ".capture") == R"({"complete":true,"notes":[]})");
}

TEST_CASE("XRT is kept off the switches that record acts on, and keeps the rest of its ini") {
  const PipelineShell shell;
  shell.write("xrt.ini",
              "[Debug]\r\n aie_profile = true\r\nnative_xrt_trace = true\r\n[AIE_profile_settings]\r\n"
              "tile_based_aie_metrics = all:stalls\r\n");
  CHECK(shell.ok(R"(aieutil record -o a -- sh -c 'cat "$XRT_INI_PATH"')") ==
        "[Debug]\r\n aie_profile =false\nnative_xrt_trace = true\r\n[AIE_profile_settings]\r\n"
        "tile_based_aie_metrics = all:stalls\r\n");
  CHECK(shell.ok("aieutil record -o b --ini ./xrt.ini -- printenv Debug.aie_profile") == "false\n");
  CHECK(shell.ok("aieutil record -o c --ini job.ini -- env | grep -c -e ^XRT_INI -e ^Debug || true") == "0\n");
}

TEST_CASE("each workload that a program loads into the simulator gets a capture") {
  const PipelineShell shell;
  shell.ok(
      R"(aieutil record -o c -- sh -c 'aieutil sim load deadlock; until grep -q "ech[o]" c/capture.json; do sleep 0.01; done
      aieutil sim load pipeline; until [ -e c/design-2 ]; do sleep 0.01; done')");
  CHECK(shell.pick("aieutil examine -i c", ".capture.complete") == "false");
  CHECK(shell.pick("aieutil examine -i c/design-2", "[.capture.complete, .bottleneck.state]") ==
        R"([true,"finished"])");
}

TEST_CASE("record says that a trace buffer filled") {
  const PipelineShell shell;
  CHECK(shell.run("aieutil record -o a --ini job.ini").err.find("filled") == std::string::npos);
  shell.write("long.json",
              shell.ok("jq '.iterations = 3000' " + shell_word(source_path("sim/workloads/pipeline.json"))));
  CHECK(shell.run("aieutil sim load long.json && aieutil record -o b --ini job.ini --set buffer_size=8K").err ==
        Containing{"filled, so the trace ends early; raise buffer_size"});
}

TEST_CASE("an interrupted recording opens, is marked, and has restored the device") {
  const PipelineShell shell;
  shell.ok("aieutil record -o c && aieutil sim load pipeline && mkdir scratch && rm c/profile.txt");
  CHECK(shell.run("export TMPDIR=$PWD/scratch XRT_INI_PATH=job.ini; " + record_until("INT")).status == 130);
  CHECK(shell.ok("find scratch c* -name '.*' -o -name 'aieutil-*' -o -name '*replaced*'") == "");
  CHECK(shell.ok("aieutil examine -i c") == Containing{"INCOMPLETE"});
  CHECK(shell.ok("aieutil configure --show") == Containing{"Nothing is configured"});
}

TEST_CASE("a killed recording opens, is marked, and --off cleans up") {
  const PipelineShell shell;
  CHECK(shell.run(record_until("KILL")).status == 137);
  CHECK(shell.pick("aieutil examine -i c", "[.capture.complete, (.profile.tiles | length > 0), .trace.complete]") ==
        "[false,true,false]");
  CHECK(shell.run("aieutil examine -i c -r profile --check").status == 3);
  CHECK(shell.ok("aieutil configure --off") == Containing{"Took the profile and trace off"});
}

TEST_CASE("a recording that runs out of room fails, opens and is marked") {
  const PipelineShell shell;
  const Outcome outcome =
      shell.run("ulimit -f 4000; aieutil record -o c --ini job.ini --set interval_us=1 --duration 1");
  CHECK(outcome.status == 1);
  CHECK(outcome.err == Containing{"cannot write c/profile.txt"});
  CHECK(shell.pick("aieutil examine -i c -r profile", "[.capture.complete, (.profile.tiles | length > 0)]") ==
        "[false,true]");
}

TEST_CASE("what configure had set up is in force again after a recording") {
  const PipelineShell shell;
  shell.ok("aieutil configure profile --set tile_based_aie_metrics=all:stalls && aieutil record -o c");
  CHECK(shell.ok("aieutil configure --show") == Containing{"stalls"});
}

TEST_CASE("a damaged capture gives the reports that it still can, and names the rest") {
  const PipelineShell shell;
  shell.ok("aieutil record -o c --ini job.ini && rm c/profile.txt && truncate -s 64 c/trace-0.bin");
  const Outcome outcome = shell.run("aieutil examine -i c");
  CHECK(outcome.status == 1);
  CHECK(outcome.out == Containing{"Asynchronous Errors"});
  CHECK(outcome.err == Containing{"profile.txt is missing"});
  CHECK(outcome.err == Containing{"trace-0.bin has 64 bytes"});
  CHECK(shell.run("sed -i 's/\"version\": 1/\"version\": 2/' c/capture.json && aieutil examine -i c").err ==
        Containing{"has version 2"});
}

}  // namespace
}  // namespace aieutil::testing
