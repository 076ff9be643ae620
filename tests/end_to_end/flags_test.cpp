// No flag is ignored in silence.
#include "end_to_end/case_shell.hpp"
#include "support/trace_words.hpp"

namespace aieutil::testing {
namespace {

TEST_CASE("each flag is obeyed or refused by each report") {
  const CaseShell shell;
  shell.ok("aieutil sim load timestamps && aieutil record -o c --ini job.ini && echo '1 one' > names");
  // A letter for each report that takes the flag; capitals are the tiles' three.
  constexpr auto reports = std::to_array<std::pair<char, std::string_view>>({{'l', "platform"},
                                                                             {'e', "error"},
                                                                             {'t', "trace"},
                                                                             {'p', "profile"},
                                                                             {'s', "timestamp"},
                                                                             {'b', "bottleneck"},
                                                                             {'C', "aie"},
                                                                             {'M', "aiemem"},
                                                                             {'I', "aieshim"}});
  constexpr auto flags = std::to_array<std::pair<std::string_view, std::string_view>>({{"--tile 0,0:37,10", "etpsbCMI"},
                                                                                       {"--cycles 0:5000", "ts"},
                                                                                       {"--since 1h", "e"},
                                                                                       {"--names names", "s"},
                                                                                       {"--between 1,2", "s"},
                                                                                       {"--events a,b", "t"},
                                                                                       {"--clock 1000", "etpsb"},
                                                                                       {"--check", "etpsbCMI"},
                                                                                       {"--map active", "etpsbCMI"},
                                                                                       {"--board vek280", "etpsbCMI"},
                                                                                       {"-f csv", "etpsb"},
                                                                                       {"-f prometheus", "etpsb"},
                                                                                       {"-f chrome", "etps"}});
  for (const auto& [flag, takers] : flags) {
    for (const auto& [letter, report] : reports) {
      const std::string command = fmt::format("aieutil examine -i c -r {} {}", report, flag);
      const Outcome outcome = shell.run(command);
      INFO(command << ": " << outcome.err);
      const bool takes = takers.find(letter) != std::string_view::npos;
      CHECK(outcome.status == (takes ? 0 : 2));
      CHECK(outcome.out.empty() != takes);
    }
  }
}

TEST_CASE("a flag that narrows only some of the reports says which it leaves whole") {
  const CaseShell shell;
  shell.ok("aieutil record -o c --ini job.ini");
  CHECK(shell.run("aieutil examine -i c -r trace profile --cycles 0:5000").err ==
        Containing{"--cycles does not narrow the report profile"});
  CHECK(shell.run("aieutil examine -r error --duration 1").status == 2);
  CHECK(shell.run("aieutil examine -r host --since 1h").status == 2);
  CHECK(shell.run("aieutil examine -i c -r profile --map busy -f json").status == 2);
  CHECK(shell.run("aieutil examine -i c -r profile aie -f csv").err == Containing{"the aie report has no csv form"});
  CHECK(shell.ok("aieutil examine -i c -r bottleneck -f prometheus") == Containing{"aieutil_bottleneck_verdict{"});
}

TEST_CASE("a --tile that selects nothing is refused") {
  const CaseShell shell;
  shell.ok("aieutil sim load timestamps && aieutil record -o c --ini job.ini");
  for (const std::string_view report :
       {"trace", "profile", "timestamp", "bottleneck", "aie", "aiemem", "aieshim", "all"}) {
    INFO(report);
    CHECK(shell.run(fmt::format("aieutil examine -i c -r {} --tile 30,9", report)).err ==
          Containing{"--tile selects nothing"});
  }
  CHECK(shell.run("aieutil examine -i c -r error --tile 30,9 --check").status == 0);
  CHECK(shell.run("aieutil examine -i c -r error --tile 60,9").err == Containing{"outside the array"});
}

TEST_CASE("not even --force replaces an input, a capture's file, or what standard output points to") {
  const CaseShell shell;
  shell.ok("aieutil record -o c --ini job.ini && cp -r c before && cp c/trace-0.bin t && ln -s t link && ln t hard");
  for (const std::string_view rest :
       {"examine -i t -o t", "examine -i t -o link", "examine -i link -o hard", "examine -i - -o t < t",
        "examine -i c -o c/capture.json", "examine -r host -o c/profile.txt", "diff t t -o t",
        "configure --dry-run --ini job.ini -o job.ini"}) {
    INFO(rest);
    CHECK(shell.run(fmt::format("aieutil {} --force", rest)).err == Containing{"not even --force"});
  }
  CHECK(shell.run("diff -r c before && cmp t c/trace-0.bin").status == 0);
  shell.ok(
      "echo mine > log && aieutil examine -i t -o /dev/stdout --force >> log && aieutil examine -i t -o /dev/fd/3 3>> "
      "log");
  CHECK(shell.ok("head -n 1 log; tail -n +2 log | jq -s length") == "mine\n2\n");
}

TEST_CASE("a signal while the output is written leaves no file") {
  const CaseShell shell;
  // The timeline of these repeats would take minutes to write.
  const TraceWords frames = FrameWriter().start(0).event(1, 1, 100'000'000).stop().words();
  shell.write("t", as_bytes(in_packets(trace_header(0, 2), frames)));
  CHECK(shell.ok(R"sh(mkdir out; aieutil examine -i t -f chrome -o out/x > /dev/null & pid=$!
      until [ -n "$(ls -A out)" ]; do sleep 0.01; done; kill $pid; wait $pid; echo $?; ls -A out)sh") == "143\n");
}

TEST_CASE("with the standard descriptors closed, no message lands in a capture") {
  const CaseShell shell;
  std::ignore = shell.run("aieutil record -o c --ini job.ini <&- >&- 2>&-");
  CHECK(shell.run("grep -rl 'settings from' c").out == "");
  CHECK(shell.pick("aieutil examine -i c", "[.capture.complete, .failed_reports]") == "[true,[]]");
}

}  // namespace
}  // namespace aieutil::testing
