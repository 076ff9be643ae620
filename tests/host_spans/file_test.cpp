#include "host_spans/fixtures.hpp"

namespace aieutil::testing {
namespace {

std::string stored_trace(std::string_view name) {
  return shell_word(source_path(fmt::format("tests/stored/{}", name)));
}

// The stored files are never made anew: each later release has to read them as they are. The times are those that a
// separate decoder, written from the manual, finds in them.
TEST_CASE("a host trace of version 1 opens whole") {
  const SpansShell shell;
  const std::string file = stored_trace("host-1.spans");
  CHECK(shell.spans(file, "[.complete, .findings, .events, .origin_ns, .processes[].program]") ==
        R"([true,[],9,969176126834,"stored"])");
  CHECK(shell.spans(file, "[.longest[] | [.name, .kind, .payload, .begin_ns, .time_ns]]") ==
        R"([["outer","thread",-42,12449,8121508],["save","async","größe",8134067,3901746],)"
        R"(["copy.in","thread",2.5,7956331,177156],["kernel","device",null,12185467,4000]])");
  CHECK(shell.spans(file, "[.spans[].channel]") == "[0,2,31,3]");
  CHECK(shell.spans(file, "[.marks[] | [.name, .first_ns, .uptime_ns]]") ==
        R"([["booted",0,969176117345],["mark",8133947,null]])");
}

TEST_CASE("a rotated host trace of version 1 opens in any order, and its loss is a finding") {
  const SpansShell shell;
  const std::string parts = stored_trace("host-1-lossy.spans.1") + " " + stored_trace("host-1-lossy.spans");
  // A burst of 100 marks met a buffer of 32.
  CHECK(shell.spans(parts, "[.complete, .lost_events, .findings[].kind, .marks[].count]") ==
        R"([false,68,"lost",481,32,1])");
  CHECK(shell.run("aieutil examine --check -i " + parts).status == 3);
  CHECK(shell.ok("aieutil examine -f prometheus -i " + parts + " | grep '^aieutil_host_trace_complete'")
            .ends_with(" 0\n"));
}

// Its program failed an exec, forked, stopped tracing and started again.
TEST_CASE("a host trace of version 2 opens whole, and misses its child's file") {
  const SpansShell shell;
  const std::string parent = stored_trace("host-2.spans");
  const std::string both = stored_trace("host-2.spans-8255") + " " + parent;
  CHECK(shell.spans(both, "[.complete, .findings, .origin_ns, (.processes[] | .pid, .events)]") ==
        "[true,[],598216788858,8246,4,8255,2]");
  CHECK(shell.spans(both, "[.longest[] | [.name, .kind, .payload, .begin_ns, .time_ns]]") ==
        R"([["first","thread",-42,0,35405468],["again","async","text",56391283,369607],)"
        R"(["child","thread",2.5,28308946,4759]])");
  CHECK(shell.spans(parent, "[.complete, .findings[].kind]") == R"([false,"missing_part"])");
  CHECK(shell.run("aieutil examine --check -i " + parent).status == 3);
}

TEST_CASE("a host trace of a later version is refused, with both versions named") {
  const SpansShell shell;
  shell.write("new.spans", host_trace_of({}).replace(8, 1, "\x03"));
  const Outcome outcome = shell.run("aieutil examine -i new.spans");
  CHECK(outcome.status == 1);
  CHECK(outcome.err == Containing{"new.spans is a host trace of version 3, but this aieutil reads versions 1 to 2"});
}

TEST_CASE("one run in five that is 1000 times slower moves the max but not the median [case 29]") {
  const SpansShell shell;
  shell.write("run.spans", host_trace_of({{1'000'000, 119'000},
                                          {2'000'000, 121'000},
                                          {3'000'000, 120'000'000},
                                          {200'000'000, 118'000},
                                          {201'000'000, 120'000}}));
  CHECK(shell.spans("run.spans", ".spans[] | [.count, .min_ns, .median_ns, .max_ns]") == "[5,118000,120000,120000000]");
  CHECK(shell.spans("run.spans", ".longest[0] | [.begin_ns, .time_ns]") == "[2000000,120000000]");
}

TEST_CASE("with no clock sample the tiles' busy time is unknown, not 0") {
  const SpansShell shell;
  shell.write("run.spans", host_trace_of({{1000, 500}}));
  CHECK(shell.spans("run.spans", "[.alignment, .busy, .spans[].busy_ns]") == "[null,null,null]");
  CHECK(shell.text("run.spans") == Containing{"busy time is not known: no sample relates"});
}

}  // namespace
}  // namespace aieutil::testing
