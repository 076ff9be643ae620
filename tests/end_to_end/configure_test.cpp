#include "end_to_end/pipeline.hpp"

namespace aieutil::testing {
namespace {

std::string sets_in_force(const Shell& shell) {
  return shell.ok(
      "aieutil configure --show -f json | jq -c '.plan | [([.profile[].metric_set] | unique), ([.trace[].metric_set] | "
      "unique)]'");
}

TEST_CASE("each part is configured, replaced and taken off without touching the other") {
  const PipelineShell shell;
  shell.ok("aieutil configure profile --set tile_based_aie_metrics=all:heat_map");
  shell.ok("aieutil configure trace --set tile_based_aie_tile_metrics=all:functions");
  for (int again = 0; again < 5; ++again) shell.ok("aieutil configure profile --set tile_based_aie_metrics=all:stalls");
  CHECK(sets_in_force(shell) == "[[\"stalls\"],[\"functions\"]]\n");
  shell.ok("aieutil configure trace --off && aieutil sim run");
  CHECK(sets_in_force(shell) == "[[\"stalls\"],[]]\n");
  // Three of the four: no counter was lost in the replacing, and none is made up.
  CHECK(shell.pick("aieutil examine -r profile", "[.profile.tiles[0].counters[].value | type]") ==
        R"(["number","number","number","null"])");
  shell.ok("aieutil configure --off");
  CHECK(shell.run("aieutil examine -r profile").status == 1);
}

TEST_CASE("a configuration that fails changes nothing, and says why in JSON too") {
  const PipelineShell shell;
  shell.ok("aieutil configure --ini job.ini");
  const std::string before = sets_in_force(shell);
  shell.write("bad.ini", "[Debug]\naie_profile=true\n[AIE_profile_settings]\ntile_based_aie_metrics=all:stals\n");
  const Outcome outcome = shell.run("aieutil configure --ini bad.ini -f json > out.json");
  CHECK(outcome.status == 1);
  CHECK(outcome.err == Containing{"bad.ini:4:"});
  CHECK(outcome.err == Containing{"'stalls'"});
  CHECK(shell.ok("jq -c '[.diagnostics[] | select(.severity == \"error\") | .line]' out.json") == "[4]\n");
  CHECK(sets_in_force(shell) == before);
}

TEST_CASE("a dry run lists the register writes and leaves the state as it was") {
  const PipelineShell shell;
  const std::string before = shell.ok("cat .state/* | cksum");
  CHECK(shell.ok("aieutil configure --ini job.ini --dry-run --verbose") ==
        Containing{"0x31504"});  // Core counters 2 and 3.
  CHECK(shell.ok("cat .state/* | cksum") == before);
}

TEST_CASE("a dry run for Ryzen AI can be written as a transaction") {
  const Shell shell;
  shell.ok(
      "aieutil configure profile --dry-run --board npu2 --set 'tile_based_aie_metrics={0,0}:stalls' -f transaction -o "
      "plan.bin");
  CHECK(read_file(shell.path_of("plan.bin")).substr(0, 6) == std::string("\0\1\4\6\10\1", 6));
}

TEST_CASE("timers are zeroed only when asked") {
  const PipelineShell shell;
  const auto first_timer = [&](std::string_view flags) {
    shell.ok(fmt::format(
        "aieutil sim load pipeline && aieutil sim run --cycles 1000 && aieutil record --force -o c --ini job.ini {}",
        flags));
    return shell.ok("head -n 1 c/clocks.jsonl | jq .timer");
  };
  CHECK(first_timer("") == "1000\n");
  CHECK(first_timer("--sync-timers") == "0\n");
}

TEST_CASE("commands that are killed or run at once leave a state that works") {
  const PipelineShell shell;
  shell.ok("for n in 1 2 3 4 5 6; do aieutil sim run --cycles 1000 & aieutil configure --ini job.ini & done; wait");
  CHECK(shell.ok("aieutil sim inject 10,3 DM_ADDRESS_OUT_OF_RANGE") == Containing{"at cycle 6,000"});
  shell.ok(R"(for delay in 1 2 3 4 5 6 7 8 9; do
                timeout -s KILL 0.00$delay aieutil configure --ini job.ini
                timeout -s KILL 0.00$delay aieutil sim run --cycles 10
                aieutil examine -r profile || exit 1
              done)");
}

}  // namespace
}  // namespace aieutil::testing
