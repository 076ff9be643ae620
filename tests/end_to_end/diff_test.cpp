// `diff` never scales by a guess.
#include "end_to_end/case_shell.hpp"
#include "support/trace_words.hpp"

namespace aieutil::testing {
namespace {

class DiffShell : public CaseShell {
 public:
  void record_both(std::string_view old, std::string_view now, std::string_view options = "") const {
    record(old, options);
    ok("mv c old");
    record(now, options);
  }
  /// The exit status, then what jq's `filter` makes of the JSON.
  [[nodiscard]] std::string compared(std::string_view arguments, std::string_view filter) const {
    return ok(fmt::format("aieutil diff {} -f json > d.json; printf '%s ' $?; jq -jc {} d.json", arguments,
                          shell_word(filter)));
  }
};

std::string change(std::string_view metric, std::string_view fields) {
  return fmt::format(R"([.changes[] | select(.metric == "{}" and .kind != "port") | {}])", metric, fields);
}

TEST_CASE("diff says when the amounts of work are not known") {
  const DiffShell shell;
  shell.record_both("plain", "plain-slower-and-shorter", "--set tile_based_aie_metrics=all:heat_map");
  CHECK(shell.compared("old c", "[.work.same, .conclusive]") == "3 [null,false]");
  CHECK(shell.run("aieutil diff old c").out == Containing{"the amounts of work are not known"});
  CHECK(shell.compared("old old", ".conclusive") == "0 true");
}

TEST_CASE("ten times the calls take the same time for each") {
  const DiffShell shell;
  shell.record_both("plain", "plain-ten-times-longer", "--set tile_based_aie_tile_metrics=all:all_stalls");
  CHECK(shell.compared("old c", "[.regressed, .work.calls]") == R"(3 [false,{"old":64,"new":640}])");
  CHECK(shell.compared("old c", change("busy_cycles", ".percent_per_run, .percent_per_call | round")) == "3 [900,0]");
  CHECK(shell.compared("old c --per call", "[.regressed, .conclusive, .per]") == R"(0 [false,true,"call"])");
}

TEST_CASE("a narrower output leaves the kernel's time as it was") {
  const DiffShell shell;
  shell.record_both("plain", "plain-narrower-output");
  CHECK(shell.compared("old c", change("busy_cycles", ".new - .old, .percent, .effect")) == R"(3 [0,0,"not_judged"])");
  CHECK(shell.compared("old c --per run", ".regressed") == "0 false");
}

TEST_CASE("a kernel or an output that is gone is a finding, and one that was added is none") {
  const DiffShell shell;
  shell.record_both("plain-second-output", "plain");
  CHECK(shell.compared("old c", "[.conclusive, (.gone | length)]") == "3 [false,2]");
  CHECK(shell.compared("c old", ".added | length") == "0 2");
}

TEST_CASE("diff says where a traced core lost its time, and a leftover packet changes nothing") {
  const DiffShell shell;
  const auto ten_calls = [](std::uint64_t waited) {
    FrameWriter frames;
    frames.start(0);
    for (int call = 0; call < 10; ++call) frames.event(1, 9).event(2, 99).event(4, 0, call == 9 ? 1 : waited);
    return in_packets(trace_header(0, 2), frames.stop(5000).words());
  };
  const TraceWords leftover = in_packets(trace_header(0, 2), FrameWriter().event(4, 700).stop().words());
  shell.write("old", as_hex_lines(ten_calls(100)));
  shell.write("new", as_hex_lines(ten_calls(300)));
  shell.write("late", as_hex_lines(joined({leftover, ten_calls(100)})));
  const std::string events = " --events INSTR_EVENT_0,INSTR_EVENT_1,LOCK_STALL";
  // Nine waits lie between ten calls.
  CHECK(shell.compared("old new" + events, ".reasons[0]") ==
        Containing{"3 core(0,2) takes 1,800 cycles more in all: 1,800 more waiting for"});
  CHECK(shell.compared("old new --per call" + events, ".reasons[0]") ==
        Containing{"more for the same number of calls"});
  CHECK(shell.compared("old late" + events, R"([.changes[] | select(.kind != "event")])") == "0 []");
}

TEST_CASE("each side has its own design, and one that does not fit is refused") {
  const DiffShell shell;
  shell.ok("cp cases/core-stall-group.txt t");
  CHECK(shell
            .run("aieutil diff t t --old-design cases/core-stall-group.mlir --new-design "
                 "cases/memory-tile-lock-stall.mlir")
            .err == Containing{"packets from (0,2) core, and cases/memory-tile-lock-stall.mlir traces (0,1)"});
  CHECK(shell.run("aieutil diff t t --design cases/core-stall-group.mlir --new-design t").status == 2);
}

TEST_CASE("two builds of one product on silicon differ by 64% for the run, and no silicon trace differs from itself") {
  const std::optional<std::string> data = data_path("budgets");
  if (!data) return;
  const DiffShell shell;
  shell.ok(fmt::format("ln -s {} b", shell_word(*data)));
  const auto sides = [](std::string_view old, std::string_view now) {
    return fmt::format("b/{0}/trace.txt b/{1}/trace.txt --old-design b/{0}/design.mlir --new-design b/{1}/design.mlir",
                       old, now);
  };
  const std::string builds = sides("zeroing-loop-wider-tile", "zeroing-loop");
  CHECK(shell.compared(builds, "[.conclusive, .work.calls, ([.changes[].effect] | unique)]") ==
        R"(3 [false,{"old":64,"new":128},["not_judged"]])");
  // From the first event0 to the last event1, 1,512,057 and 2,455,751 cycles.
  CHECK(shell.compared(builds + " --per run", change("run_cycles", ".old, .new, .effect")) ==
        R"(3 [1512057,2455751,"worse"])");
  CHECK(shell.compared(builds, ".reasons[0]") == Containing{"more outside its regions"});
  for (const std::string_view name : {"zeroing-loop-wider-tile", "starved", "compute-with-overruns"})
    CHECK(shell.compared(sides(name, name), ".changes") == "0 []");
}

}  // namespace
}  // namespace aieutil::testing
