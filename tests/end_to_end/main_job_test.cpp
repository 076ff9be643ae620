// The pipeline moves 64 iterations of 256 words, 16,384 in all, through a kernel that works 2,000 cycles on each.
#include "end_to_end/pipeline.hpp"

namespace aieutil::testing {
namespace {

constexpr std::string_view input_counter =
    R"(.profile.tiles[] | select(.name == "in") | .counters[] | select(.event | startswith("PORT_RUNNING")) | .value)";
constexpr std::string_view input_trace =
    R"([.trace.streams[] | select(.module == "interface") | .events[] | select(.name == "PORT_RUNNING_0") | .cycles_high] | add)";

TEST_CASE("counter and trace both find the words that the workload moves") {
  const PipelineShell shell;
  shell.ok("aieutil configure profile --ini job.ini && aieutil configure trace --ini job.ini && aieutil sim run");
  const std::string examine = "xbutil examine -r error trace profile -d 0";
  CHECK(shell.pick(examine, input_counter) == "16384");
  CHECK(shell.pick(examine, input_trace) == "16384");
  CHECK(shell.pick(examine, R"([.profile.tiles[] | .metrics.bytes // empty] | unique)") == "[65536]");
  CHECK(
      shell.pick(
          examine,
          R"(.trace.streams[] | select(.module == "memory") | .events[] | select(.name == "INSTR_CALL") | .intervals)") ==
      "64");
  CHECK(shell.pick(examine, "[.simulated, .trace.complete]") == "[true,true]");
  CHECK(shell.pick(examine, "[.asynchronous_errors[].time.uptime_s] | length > 1 and . == sort") == "true");

  const std::string text = shell.ok(examine);
  CHECK(text == Containing{"(simulated)"});
  CHECK(text == Containing{"16,384"});
}

TEST_CASE("the job gives the same figures on every board, with or without compiled trace routes") {
  for (const std::string board : {"vck190", "vek280", "npu1", "npu2", "vek385"}) {
    for (const bool compiled : {true, false}) {
      INFO(board, " ", compiled);
      const PipelineShell shell;
      shell.write("w.json", fmt::format(R"({{"board": "{}", "graph": "g", "iterations": 64, "event_trace": {},
          "ports": [{{"name": "in", "kind": "gmio", "column": 2}}, {{"name": "out", "kind": "gmio", "column": 3}}],
          "kernels": [{{"name": "k", "tile": [2, 4], "cycles": 500}}],
          "edges": [{{"from": "in", "to": "k", "words": 256}}, {{"from": "k", "to": "out", "words": 256}}]}})",
                                        board, compiled));
      shell.ok(
          "aieutil sim load w.json && aieutil configure profile --ini job.ini && aieutil configure trace --ini job.ini "
          "&& aieutil sim run");
      // 64 KiB, at 4 or 8 bytes in a cycle.
      const std::string running = board == "vek385" ? "8192" : "16384";
      CHECK(shell.pick("aieutil examine -r profile", input_counter) == running);
      CHECK(shell.pick("aieutil examine -r trace", input_trace) == running);
    }
  }
}

TEST_CASE("with no device the error report fails, says how to get one and makes none [case 36]") {
  const Shell shell;
  const Outcome outcome = shell.run("aieutil examine -r error");
  CHECK(outcome.status == 1);
  CHECK(outcome.out == "");
  CHECK(outcome.err == Containing{"aieutil sim load pipeline"});
  CHECK(shell.ok("aieutil list devices -f json") == "[]\n");
  CHECK(shell.run("aieutil examine -d nosuch").status == 2);
}

TEST_CASE("a report that fails leaves the others, in text and JSON alike [case 35] [case 37]") {
  const PipelineShell shell;
  const Outcome outcome = shell.run("aieutil examine -r error trace -f json > out.json");
  CHECK(outcome.status == 1);
  CHECK(outcome.err == Containing{"run 'aieutil configure trace' first"});
  CHECK(shell.ok("jq -c '.devices[0] | [.asynchronous_errors, .trace, .failed_reports[].report]' out.json") ==
        "[[],null,\"trace\"]\n");
  CHECK(shell.run("aieutil examine -r error trace").out == Containing{"Asynchronous Errors"});
  CHECK(shell.run("aieutil examine -r all").status == 0);
}

TEST_CASE("--check tells findings from failure [case 36]") {
  const PipelineShell shell;
  CHECK(shell.run("aieutil examine -r error --check").status == 0);
  shell.ok("aieutil sim inject 10,3 DM_ADDRESS_OUT_OF_RANGE");
  CHECK(shell.run("aieutil examine -r error --check").status == 3);
  CHECK(shell.run("aieutil examine -r error").status == 0);
}

TEST_CASE("a window is polled, and --watch gives one line of JSON for each") {
  const PipelineShell shell;
  shell.ok("aieutil configure profile --ini job.ini --set interval_us=10");
  // 40 us at 1250 MHz.
  CHECK(shell.pick("aieutil examine -r profile --duration 0.00004", "[.profile.tiles[].cycles] | unique") == "[50000]");
  CHECK(shell.ok("aieutil examine -r profile --watch 0.00001 --duration 0.00003 -f json | jq -c "
                 "'[.devices[0].profile.tiles[].cycles] | unique'") == "[12500]\n[12500]\n[12500]\n");
}

}  // namespace
}  // namespace aieutil::testing
