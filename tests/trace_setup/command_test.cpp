// The same through the program, as a user would run it.
#include <fmt/core.h>

#include "rig.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {

TEST_CASE("the program traces every board to the word, in as many cycles as without trace") {
  const Shell shell;
  if (!shell.has_tools("jq")) return;
  for (const Board& board : all_boards()) {
    for (const bool compiled : {true, false}) {
      INFO(board.name << " compiled " << compiled);
      shell.write("chain.json", Chain(board, 8).workload(compiled).text());
      const std::string untraced = shell.ok("aieutil sim load chain.json && aieutil sim run");
      CHECK(shell.ok("aieutil sim load chain.json && aieutil configure trace -f json "
                     "--set tile_based_aie_tile_metrics=all:functions "
                     "--set tile_based_interface_tile_metrics=all:output_ports > set-up.json && aieutil sim run") ==
            untraced);
      CHECK(shell.ok("aieutil configure --show -f json | jq -c '.trace_setup.buffers | "
                     "[(map(.routes_laid) | unique[]), (map(.units | length) | add)]'") ==
            fmt::format("[{},5]\n", !compiled));

      const std::string read =
          "aieutil examine -r trace --check -f json > trace.json && jq -c '.devices[0].trace' trace.json";
      const std::string first = shell.ok(read);
      CHECK(shell.ok("jq -c '[.devices[0].trace.streams[].events[0] | .cycles_high // .samples] | sort' trace.json") ==
            (board.name == "vek385" ? "[8,8,8,8,1024]\n" : "[8,8,8,8,2048]\n"));
      CHECK(shell.ok(read) == first);
    }
  }
}

TEST_CASE("an execution trace that was stopped and flushed is complete") {
  const Shell shell;
  shell.ok("aieutil sim load pipeline && aieutil configure trace --set tile_based_aie_tile_metrics=all:execution");
  CHECK(shell.run("aieutil sim run && aieutil examine -r trace --check").status == 0);
  CHECK(shell.ok("aieutil configure profile --off") == Containing{"No profile was configured"});
}

TEST_CASE("a transaction comes with the buffers that it needs") {
  const Shell shell;
  shell.ok("aieutil sim load npu2-cascade");
  const Outcome outcome = shell.run(
      "aieutil configure trace --dry-run --set 'tile_based_aie_tile_metrics={0,0}:functions' -f transaction -o "
      "plan.bin");
  CHECK(outcome.status == 0);
  CHECK(outcome.err == Containing{"a call of its own, with 1 trace buffer of 8 MiB"});
}

}  // namespace aieutil::testing
