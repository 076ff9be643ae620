// Reports of an array's state that xbutil, XRT or aieutil saved, read back with -i.
#include "end_to_end/case_shell.hpp"
#include "support/workloads.hpp"

namespace aieutil::testing {
namespace {

constexpr std::string_view each_core =
    "[.aie_metadata.graphs[].tile[] | .column + \",\" + .row + \" \" + .core.status]";
constexpr std::string_view each_step = "[.bottleneck.chain[] | .name + \" > \" + .waits_for]";

/// ping and pong share a buffer each way, and neither has one to start from.
WorkloadBuilder neighbours(std::string_view board) {
  return WorkloadBuilder(board, 8)
      .gmio("in", 2)
      .gmio("out", 3)
      .kernel("ping", tile_at(2, 3), 100)
      .kernel("pong", tile_at(2, 4), 100)
      .edge("in", "ping", 16)
      .edge("ping", "pong", 16, {{"via", "shared"}})
      .edge("pong", "ping", 16, {{"via", "shared"}})
      .edge("pong", "out", 16);
}

/// xbutil's text for first-generation cores in column 5, from row 0 up.
std::string xbutil_text(std::initializer_list<std::string_view> statuses) {
  std::string table = "Aie\n  Aie_Metadata\n  GRAPH[ 0] Name : g\n  SNo.  Core [C:R]  Iteration_Memory [C:R]\n";
  std::string blocks;
  unsigned row = 0;
  for (const std::string_view status : statuses) {
    table += fmt::format("  [ {0}]   5:{0}   5:{0}   4\n", row);
    blocks += fmt::format("Core [ {0}]\n  Column : 5\n  Row : {0}\n  Core:\n    Status : {1}\n", row++, status);
  }
  return table + blocks;
}

}  // namespace

TEST_CASE("XRT's status file and xbutil's JSON open as snapshots, in absolute rows") {
  const CaseShell shell;
  CHECK(shell.pick("aieutil examine -i cases/aie_status_edge.json -r aie", each_core) ==
        R"(["24,1 enabled, east_lock_stall","25,1 enabled, stream_stall_ms0"])");
  shell.ok("jq -S . cases/aie_status_edge.json > sorted.json");
  CHECK(shell.pick("aieutil examine -i sorted.json -r aie", each_core) == Containing{"24,1 enabled, east_lock_stall"});
  CHECK(shell.pick("aieutil examine -i cases/xbutil-aie-report.json -r aie", each_core) ==
        R"(["10,2 disabled, core_done"])");
  CHECK(shell.pick("aieutil examine -i cases/xbutil-aie-report.json -r aie --board vek280", each_core) ==
        R"(["10,4 disabled, core_done"])");
  CHECK(shell.pick("aieutil examine -i cases/xbutil-aie-report.json", ".capture.notes") ==
        Containing{"assumed to be a vck190"});
  CHECK(shell.pick("aieutil examine -i cases/xbutil-aie-report.json", ".bottleneck.state") == "\"finished\"");
  CHECK(shell.run("aieutil examine -i cases/aie_status_edge.json --board vek280").err ==
        Containing{"is of an aie array"});
  CHECK(shell.run("aieutil examine -i cases/xbutil-aie-report.json --design cases/aie_status_edge.json").err ==
        Containing{"give it with -i"});
}

TEST_CASE("one snapshot shows who waits, and two prove a deadlock only if nothing unseen could end it") {
  const PipelineShell shell;
  shell.write("1", xbutil_text({"enabled, north_lock_stall", "enabled, error_halt"}));
  shell.write("open", xbutil_text({"enabled, north_lock_stall", "enabled, stream_stall_ms0"}));
  shell.write("moved", xbutil_text({"enabled, north_lock_stall", "enabled"}));
  shell.ok("cp 1 2 && cp open open2");
  CHECK(shell.pick("aieutil examine -i 1", each_step) ==
        R"x(["core(5,1) > core(5,2)","core(5,2) > nothing: an error halted it"])x");
  CHECK(shell.pick("aieutil examine -i 1 --check", ".bottleneck | .verdict, .notes") ==
        Containing{"\"unknown\"\n[\"This rests on one snapshot"});
  CHECK(shell.pick("aieutil examine -i 1 2", ".bottleneck | .verdict, .notes") ==
        Containing{"\"deadlock\"\n[\"This rests on two snapshots"});
  CHECK(shell.run("aieutil examine -i 1 2 --check").status == 3);
  CHECK(shell.pick("aieutil examine -i open open2", ".bottleneck | .verdict, .summary") ==
        Containing{"\"unknown\"\n\"In both snapshots the waiting ends at core(5,2)"});
  CHECK(shell.pick("aieutil examine -i open moved", ".bottleneck.state") == "\"busy\"");
}

TEST_CASE("our own report, as JSON or as text, reads back as the state that the device had") {
  const PipelineShell shell;
  constexpr std::string_view state =
      "[.aie_metadata.graphs, .aie_mem_status.tiles, [.aie_shim_status.tiles[] | del(.name)]]";
  for (const char* board : {"vck190", "vek280", "npu1"}) {
    CAPTURE(board);
    shell.write("w.json", neighbours(board).text());
    shell.ok(
        "aieutil sim load w.json; aieutil sim run; aieutil examine -d sim -r aie aiemem aieshim --verbose --force -o "
        "s.json > s.txt");
    const std::string live = shell.pick("aieutil examine -d sim -r aie aiemem aieshim", state);
    CHECK(shell.pick("aieutil examine -i s.json -r aie aiemem aieshim", state) == live);
    CHECK(shell.ok("aieutil examine -i s.txt -r aie | sed -n '/^Core/,$p'") ==
          shell.ok("aieutil examine -i s.json -r aie | sed -n '/^Core/,$p'"));
    CHECK(shell.pick("aieutil examine -i s.json", each_step) ==
          shell.pick("aieutil examine -d sim -r bottleneck", each_step));
  }
}

TEST_CASE("our JSON has the routes, so two of it give the device's own verdict on a hang through streams") {
  const CaseShell shell;
  for (const char* workload : {"deadlock", "cases/dead-output-behind-buffer.json"}) {
    CAPTURE(workload);
    shell.ok(
        fmt::format("aieutil sim load {}; aieutil sim run; for f in 1 2; do aieutil examine -d sim -r aie aiemem "
                    "aieshim -f json > $f; done",
                    workload));
    constexpr std::string_view way = "[.bottleneck.chain[] | .name, .through]";
    CHECK(shell.pick("aieutil examine -i 1 2", way) == shell.pick("aieutil examine -d sim -r bottleneck", way));
    // No file tells a port to the programmable logic that has stopped from one that is slow.
    CHECK(shell.pick("aieutil examine -i 1 2", ".bottleneck.verdict") ==
          (workload == std::string_view("deadlock") ? "\"deadlock\"" : "\"unknown\""));
  }
}

TEST_CASE("the Linux driver's descriptors are decoded, and its 'running' is not taken for progress") {
  const PipelineShell shell;
  const std::string command = "aieutil examine -i " + shell_word(source_path("tests/fuzz/seeds/status/report.txt"));
  // Word 0x100 is byte 0x400, and 127 in seven bits is -1.
  CHECK(shell.pick(command + " -r aie", "[.aie_metadata.graphs[0].tile[0] | .row, .bd_info[0].bd_details[].value]") ==
        R"(["3","0x400","64","0","-1","1","1","1","1"])");
  CHECK(shell.pick(command, ".bottleneck.summary") ==
        Containing{"ends at S2MM 0 of (7,3), which waits for a lock, its stream or nothing"});
}

TEST_CASE("a mistake in a status file is located, and one that is cut short says so") {
  const PipelineShell shell;
  const auto refusal = [&](const std::string& text) {
    return shell.run("aieutil examine -i " + shell.write("f", text)).err;
  };
  const std::string good = xbutil_text({"enabled", "enabled"});
  CHECK(refusal(xbutil_text({"enabled, east_lock_stal"})) ==
        Containing{"f:10: 'east_lock_stal' is no status of a core; did you mean"});
  CHECK(refusal(good + "Core [ 2]\n Column : 50\n Row : 0\n") ==
        Containing{"f:19: an aie array of 50 x 9 has no core tile at (50,1)"});
  CHECK(refusal(good + "DMA:\nS2MM:\nId : 0\nQueue Size : 0\n") == Containing{"f:20: expected the channel's status"});
  CHECK(refusal(xbutil_text({"\x1b[31menabled\x1b[0m,\u00A0reset"})) == "");
  CHECK(refusal(good + good) == Containing{"a second report begins"});
  CHECK(refusal(shell.ok("aieutil examine -d sim -r error -f json")) == Containing{"holds no tile's state"});
  shell.write("cut", good.substr(0, good.rfind("Core [")));
  CHECK(shell.pick("aieutil examine -i cut", ".capture | .complete, .notes[-1]") ==
        Containing{"false\n\"cut lists core (5,2) but not its state"});
}

TEST_CASE("both releases' reports of the hang in AMD's tutorial give its two cores in row 1") {
  const auto samples = data_path("xbutil-samples");
  if (!samples) return;
  const PipelineShell shell;
  for (const char* release : {"2021.1", "2023.1"}) {
    const std::string command = fmt::format("aieutil examine -i {}/aie-vck190-{}.txt", shell_word(*samples), release);
    // XRT's own warnings for this design name (24,1) and (25,1).
    CHECK(shell.pick(command, each_step) ==
          R"x(["core(24,1) > core(25,1)","core(25,1) > a stream whose other end is not in the file"])x");
  }
  CHECK(shell.pick(fmt::format("aieutil examine -r aie -i {}/aie-vek280-2023.1-head.txt", shell_word(*samples)),
                   each_core) == R"(["18,3 enabled, reset"])");
}

}  // namespace aieutil::testing
