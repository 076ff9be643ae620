// A report never claims more than it read.
#include <algorithm>

#include "end_to_end/case_shell.hpp"

namespace aieutil::testing {
namespace {

TEST_CASE("a cut or missing file makes each report that uses it incomplete") {
  const CaseShell shell;
  shell.ok("aieutil sim load timestamps && aieutil record -o whole --ini job.ini");
  constexpr auto uses = std::to_array<std::pair<std::string_view, std::string_view>>({{"profile.txt", "profile"},
                                                                                      {"profile.txt", "bottleneck"},
                                                                                      {"snapshots.json", "bottleneck"},
                                                                                      {"wiring.json", "bottleneck"},
                                                                                      {"timestamps.json", "bottleneck"},
                                                                                      {"errors.json", "bottleneck"},
                                                                                      {"trace-0.bin", "trace"}});
  for (const auto& [file, report] : uses) {
    const std::string examine = fmt::format("aieutil examine -i c -r {} --check -f json", report);
    REQUIRE(shell.run("rm -rf c && cp -r whole c && " + examine).status == 0);
    for (const std::string_view damage : {"truncate -s $(($(wc -c < $f) / 2)) $f", "rm $f"}) {
      const std::string command = fmt::format("rm -rf c && cp -r whole c && f=c/{} && {} && {}", file, damage, examine);
      INFO(command);
      const Outcome outcome = shell.run(command);
      CHECK(outcome.status != 0);
      CHECK(outcome.out + outcome.err == Containing{std::string(file)});
      CHECK(shell.run(fmt::format("{} | jq .devices[0].capture.complete", examine)).out != "true\n");
    }
  }
}

TEST_CASE("lost lines of clock samples, and a lost file of host spans, are noticed") {
  const CaseShell shell;
  shell.ok(fmt::format("aieutil record -o whole --ini job.ini -- cp {} whole/host-1.spans",
                       shell_word(source_path("tests/stored/host-1.spans"))));
  for (const std::string_view damage : {"sed -i '$d' c/clocks.jsonl", "rm c/host-1.spans"}) {
    shell.ok(fmt::format("rm -rf c && cp -r whole c && {}", damage));
    CHECK(shell.pick("aieutil examine -i c", ".capture.complete") == "false");
  }
  CHECK(shell.pick("aieutil examine -i whole", ".capture.complete") == "true");
}

TEST_CASE("a verdict on half a profile does not call the graph finished in half the time") {
  const CaseShell shell;
  shell.record("long-run");
  shell.ok("head -n $(($(wc -l < c/profile.txt) / 2)) c/profile.txt > half && mv half c/profile.txt");
  CHECK(shell.pick("aieutil examine -i c -r bottleneck", "[.capture.complete, .bottleneck.complete]") ==
        "[false,false]");
  const Outcome outcome = shell.run("aieutil examine -i c -r bottleneck --check");
  CHECK(outcome.status == 3);
  CHECK(outcome.out == Containing{"cut short"});
}

TEST_CASE("only a trace report that is named stops the trace, and one that stops it early is not complete") {
  const CaseShell shell;
  const std::string begin =
      "aieutil configure trace --set tile_based_aie_tile_metrics=all:all_stalls && aieutil sim run --cycles 20000";
  const std::string result =
      "[.trace.complete, [.trace.findings[].kind], ([.trace.streams[].functions[].count] | max)]";
  shell.load("plain");
  shell.ok(begin + " && aieutil examine -r all && aieutil examine -r bottleneck && aieutil sim run");
  CHECK(shell.pick("aieutil examine -r trace", result) == "[true,[],64]");

  shell.load("plain");
  shell.ok(begin);
  CHECK(shell.pick("aieutil examine -r trace", result).starts_with(R"([false,["stopped_early"])"));
  CHECK(shell.run("aieutil sim run && aieutil examine -r trace --check").status == 3);

  shell.record("long-run", "--duration 0.1 --set tile_based_aie_tile_metrics=all:all_stalls");
  CHECK(shell.pick("aieutil examine -i c -r trace", result).starts_with(R"([false,["stopped_early"])"));
}

TEST_CASE("a latency that is configured after the graph has started is not measured") {
  const CaseShell shell;
  const std::string configure = "aieutil configure profile --set interface_tile_latency=graph:in:graph:out";
  const std::string latencies = "[.profile.tiles[] | select(.peer) | .metrics.latency_cycles]";
  shell.load("chain");
  shell.ok(configure + " && aieutil sim run");
  CHECK(shell.pick("aieutil examine -r profile", latencies) == "[4795,4795]");
  for (const int cycles : {100, 50'000}) {
    shell.load("chain");
    shell.ok(fmt::format("aieutil sim run --cycles {} && {} && aieutil sim run", cycles, configure));
    CHECK(shell.pick("aieutil examine -r profile", latencies) == "[null,null]");
    CHECK(shell.ok("aieutil examine -r profile") == Containing{"not measured: the graph had already started"});
  }
}

TEST_CASE("a port's rate is given for the time in which the graph ran") {
  const CaseShell shell;
  const std::string out = R"(.profile.tiles[] | select(.name == "out") | .metrics)";
  // 200 buffers of 512 words in 50 ms, or in the 109,332 cycles that `sim run` takes, at 1250 MHz.
  shell.record("fir", "--duration 0.05 --set profile.tile_based_interface_tile_metrics=all:output_throughputs");
  CHECK(shell.number("aieutil examine -i c", out + ".throughput_mb_s") == doctest::Approx(8.192).epsilon(0.001));
  for (const std::string_view tiles : {"", "--tile 25,0"}) {
    CHECK(shell.number(fmt::format("aieutil examine -i c {}", tiles), out + ".run_throughput_mb_s") ==
          doctest::Approx(409'600 * 1250.0 / 109'332).epsilon(0.0001));
  }
  CHECK(shell.pick("aieutil examine -i c", "[.profile.run.estimated, (.profile.tiles | length)]") == "[false,1]");
  CHECK(shell.ok("aieutil examine -i c -r profile") == Containing{"Graph ran"});
  // The port is busy for 94% of the run, but the kernels, which were not measured, for 98%.
  CHECK(shell.pick("aieutil examine -i c", ".bottleneck.verdict") == R"("unknown")");

  shell.record("fir", "--duration 0.05");
  CHECK(
      shell.pick("aieutil examine -i c",
                 "[.profile.tiles[] | select(.metrics.run_throughput_mb_s | . > 4682 and . < 4684) | .name] | sort") ==
      R"(["in0","in1","in2","in3","out"])");
}

TEST_CASE("every one of 44 ports is counted, with no ini and with the throughput sets") {
  const CaseShell shell;
  shell.write("ports.jq", R"jq({version: 1, board: "vck190", iterations: 10,
    ports: [range(22) as $n | ("i", "o") | {name: "\(.)\($n)", kind: "plio", column: (18 + ($n / 3 | floor))}],
    kernels: [range(22) | {name: "k\(.)", tile: [18 + (. / 3 | floor), 1 + . % 3], cycles: 4000}],
    edges: [range(22) | {from: "i\(.)", to: "k\(.)", words: 2048}, {from: "k\(.)", to: "o\(.)", words: 2048}]})jq");
  for (const std::string_view options :
       {"", "--set 'profile.tile_based_interface_tile_metrics=all:input_throughputs;all:output_throughputs'"}) {
    shell.ok(
        fmt::format("jq -nf ports.jq > w.json && aieutil sim load w.json && aieutil record -o c --force {}", options));
    // 10 buffers of 2,048 words. A count that took turns is an estimate, and says so.
    CHECK(shell.pick("aieutil examine -i c -r profile", R"([.profile.tiles[] | select(.metrics.bytes == 81920 or
        (.metrics.bytes > 0 and (.estimated_metrics | index("bytes")))) | .name] | unique | length)") == "44");
  }
}

TEST_CASE("a slow output is busy, and one that takes nothing is a deadlock even after the kernels have finished") {
  const CaseShell shell;
  const std::string verdict = ".bottleneck | [.verdict, .name, .state]";
  shell.record("dead-output-short-run");
  CHECK(shell.pick("aieutil examine -i c", verdict) == R"(["deadlock","out","stuck"])");
  shell.record("dead-output-behind-buffer");
  CHECK(shell.pick("aieutil examine -i c", verdict) == R"(["deadlock","o1","stuck"])");
  for (const std::string_view board : {R"(.)", R"(.board = "vck190" | .kernels[0].tile = [10,1])"}) {
    shell.ok(fmt::format("jq '{}' cases/audio-rate-output.json > w.json && aieutil sim load w.json", board));
    shell.ok("aieutil sim run --cycles 1000000");
    CHECK(shell.pick("aieutil examine -r bottleneck --check", ".bottleneck.state") == R"("busy")");
  }
}

TEST_CASE("a port whose words could not be watched is not called a deadlock") {
  const CaseShell shell;
  shell.ok(R"(jq '.board = "vck190" | .kernels[0].tile = [10,1]' cases/dead-output-short-run.json > w.json)");
  shell.ok("aieutil sim load w.json && aieutil record -o c");
  CHECK(shell.pick("aieutil examine -i c", ".bottleneck.verdict") == R"("deadlock")");
  shell.ok("jq -c 'map(del(.ports))' c/snapshots.json > unwatched && mv unwatched c/snapshots.json");
  CHECK(shell.pick("aieutil examine -i c --check", ".bottleneck.verdict") == R"("unknown")");
  CHECK(shell.pick("aieutil examine -i c", ".bottleneck.summary") == Containing{"Nothing moved while we watched"});
}

TEST_CASE("in XRT's file, the graph's run is told from the readings") {
  const CaseShell shell;
  std::string file =
      "Target device: edge\nHardware generation: 2\nClock frequency (MHz): 1000\n"
      "timestamp,column,row,start,end,reset,value,timer,payload,\n";
  // 500,000 words in two of ten milliseconds.
  for (int poll = 0; poll <= 10; ++poll)
    file +=
        fmt::format("{},10,0,334,334,0,{},{},2,\n", poll, 250'000 * std::clamp(poll - 3, 0, 2), 1'000'000 * (poll + 1));
  shell.write("p.csv", file);
  CHECK(shell.pick(
            "aieutil examine -i p.csv -r profile",
            ".profile | [.run.cycles, .run.estimated, (.tiles[0].metrics | .throughput_mb_s, .run_throughput_mb_s)]") ==
        "[2000000,true,200,1000]");
}

TEST_CASE("a name with a space stays as it is") {
  const CaseShell shell;
  shell.record("name-with-a-space");
  CHECK(shell.pick("aieutil examine -i c", ".bottleneck.name") == R"("low pass")");
}

TEST_CASE("xbutil's form of the aie report has its rows and keys") {
  const CaseShell shell;
  shell.ok(R"(jq '.board = "vck190" | .kernels[0].tile = [10,1] | .ports[0].kind = "gmio"' cases/plain.json > w.json)");
  shell.ok("aieutil sim load w.json && aieutil examine -r aie -f JSON-2020.2 -o x.json");
  const auto keys = [&](std::string_view filter) {
    return shell.ok(fmt::format("jq -c '.devices[0].aie_metadata | {}' x.json", filter));
  };
  CHECK(keys("keys_unsorted") == R"(["description","schema_version","graphs","rtps","gmios"])"
                                 "\n");
  CHECK(keys(".graphs[0] | keys_unsorted") == R"(["id","name","status","tile","pl_kernel"])"
                                              "\n");
  CHECK(keys(".graphs[0].tile[0] | [.row, .memory_row, .memory_column, .dma.fifo.counters[1].index]") ==
        R"(["0","0","10","Counter1"])"
        "\n");
  CHECK(keys(".gmios[0] | [.channel_number, .burst_length_in_16byte, .pl_port_name]") == R"(["2","4","N/A"])"
                                                                                         "\n");
  shell.ok(
      R"(aieutil record -o c && jq '.design.runtime_parameters = [{properties: [{key: "port_name", value: "gain"}]}]' \
      c/capture.json > m && mv m c/capture.json && aieutil examine -i c -r aie -f JSON-2020.2 -o x.json --force)");
  CHECK(keys(".rtps[].port_name") == "\"gain\"\n");
  CHECK(shell.pick("aieutil examine -r aie", ".aie_metadata.graphs[0].tile[0].row") == R"("1")");
}

}  // namespace
}  // namespace aieutil::testing
