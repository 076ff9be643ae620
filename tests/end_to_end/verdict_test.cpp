// Graphs whose busiest stage is not what limits them, and ports that share a column, recorded with no ini.

#include "end_to_end/case_shell.hpp"

namespace aieutil::testing {
namespace {

class VerdictShell : public CaseShell {
 public:
  /// What jq's `filter` makes of the bottleneck report on the capture.
  [[nodiscard]] std::string judged(std::string_view filter) const {
    return ok("aieutil examine -i c -r bottleneck -f json | jq -jc " +
              shell_word(fmt::format(".devices[0].bottleneck | {}", filter)));
  }
  [[nodiscard]] std::string verdict_and_remedies() const {
    return judged("[.verdict, .name, (.remedies[] | .name, .change, (.gain_percent | round))]");
  }
  void record_with_fifo(unsigned words) const {
    ok(fmt::format(
        "jq '.edges[1].fifo_words = {}' cases/stream-before-buffer.json > w.json && aieutil sim load w.json && "
        "aieutil record -o c --force",
        words));
  }
};

TEST_CASE("a verdict's share is of the run that the report gives, also where the counts are estimates") {
  const VerdictShell shell;
  shell.ok(fmt::format("aieutil sim load stalled-sink && aieutil record -o c --ini {}",
                       shell_word(source_path("examples/xrt.ini"))));
  CHECK(shell.judged(R"jq(.summary | capture("takes (?<n>[0-9,]+) cycles, (?<p>[0-9.]+)%") | .p)jq") == "100.0");
}

TEST_CASE("a feedback loop is named, and not the busiest kernel behind it") {
  const VerdictShell shell;
  shell.record("feedback-loop");
  // 500 of the 3,054 cycles of a round.
  CHECK(shell.judged(
            "[.verdict, .cycle, ([.chain[].name] | sort), ([.remedies[] | .name, (.gain_percent | round)] | sort)]") ==
        R"(["loop",true,["a","b","c"],[16,16,16,"a","b","c"]])");
  CHECK(shell.ok("aieutil examine -i c -r bottleneck") == Containing{"limited by the feedback loop a, b, c,"});
}

TEST_CASE("a single buffer is named, with what a second would gain") {
  const VerdictShell shell;
  shell.record("single-buffer");
  // From 2,000 cycles to the 1,300 of solo.
  CHECK(shell.verdict_and_remedies() == Containing{R"(["buffer","a -> b","a -> b","one_more_buffer",35,)"});
  CHECK(shell.ok("aieutil examine -i c -r bottleneck") ==
        Containing{"a second buffer between a and b: 35% shorter, then solo limits"});
}

TEST_CASE("a slow transfer is named") {
  const VerdictShell shell;
  shell.record("slow-transfer");
  // Half of 64 times 3,256 cycles, in a run of 210,000.
  CHECK(shell.verdict_and_remedies() == R"(["transfer","a -> b","a -> b","twice_as_fast",50])");
}

TEST_CASE("ports that share a column each show their whole time") {
  const VerdictShell shell;
  shell.record("ports-share-a-column");
  // 3,200 words at 4 cycles each.
  CHECK(shell.judged(R"([.verdict, (.evidence[] | select(.kind != "kernel") | .demand_cycles / 1000 | round)])") ==
        R"(["balanced",13,13])");
  shell.record("three-ports-one-column");
  CHECK(shell.judged(R"([.evidence[] | select(.kind != "kernel") | .running_cycles, .demand_cycles] | unique)") ==
        "[51200]");
}

TEST_CASE("one slow port is found among three, and among 44") {
  const VerdictShell shell;
  shell.record("three-ports-one-slow");
  CHECK(shell.verdict_and_remedies() == R"(["input","in_1","in_1","twice_as_fast",50])");
  shell.record("many-ports-one-slow");
  CHECK(shell.judged("[.verdict, .name, .advice]") == R"(["output","out5",[]])");
}

TEST_CASE("a stream that is written before the buffer is released hangs, unless its FIFO holds it all") {
  const VerdictShell shell;
  shell.record_with_fifo(8);
  CHECK(shell.judged("[.verdict, .cycle, ([.chain[].name] | sort)]") ==
        R"(["deadlock",true,["aie_dest1","aie_dest2"]])");
  shell.record_with_fifo(40);
  CHECK(shell.judged(".state") == "finished");
  CHECK(shell.run("jq '.edges[0].fifo_words = 8' w.json > bad.json && aieutil sim load bad.json").err ==
        Containing{"only a stream edge has a FIFO"});
}

}  // namespace
}  // namespace aieutil::testing
