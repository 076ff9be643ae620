#include "analysis/diagnosis/verdict_plan.hpp"
#include "base/json.hpp"
#include "outcomes.hpp"
#include "render/reports/trace.hpp"
#include "support/drawn_workloads.hpp"
#include "support/files.hpp"

namespace aieutil::testing {
namespace {

BottleneckReport recorded(const TwoKernels& graph) { return DiagnosisRig(graph).watch_for_verdict().run().verdict(); }

const diagnosis::StageEvidence& row_of(const BottleneckReport& report, std::string_view name) {
  const auto found = std::ranges::find(report.evidence, name, [](const auto& row) { return row.stage.name; });
  REQUIRE(found != report.evidence.end());
  return *found;
}

/// What a board shows of a graph whose kernels loop forever: they wait on after the data has ended.
BottleneckReport with_idle_tail(const TwoKernels& graph) {
  DiagnosisRig rig(graph);
  rig.watch_for_verdict().poll(1000, 400);
  return rig.verdict();
}

std::optional<BottleneckReport> of_silicon_trace(const std::string& folder, std::vector<std::string> slots) {
  const std::optional<std::string> path = data_path("traces/" + folder + "/trace.txt");
  if (!path) return std::nullopt;
  const TraceRecording recording{.buffers = {{.bytes = memory_source("trace.txt", read_file(*path))}}};
  const trace::TraceReport trace = trace::analyse(recording, {}, {.slot_names = std::move(slots)});
  return diagnosis::analyse({.trace = &trace}, {}, {});
}

}  // namespace

TEST_CASE("each cause is named on every board, in a run of four iterations and in a long one") {
  for (const char* board : {"vck190", "vek280", "npu1", "npu2", "vek385"}) {
    for (const std::uint64_t iterations : {4U, 200U}) {
      INFO(board, ", ", iterations);
      CHECK(outcome(recorded({.board = board, .iterations = iterations, .second_cycles = 625})) == "compute second");
      CHECK(outcome(recorded({.board = board, .iterations = iterations, .second_conflicts = 125})) == "memory second");
      CHECK(outcome(recorded({.board = board, .iterations = iterations, .input_rate = 0.16})) == "input in");
      CHECK(outcome(recorded({.board = board, .iterations = iterations, .output_rate = 0.16})) == "output out");
      CHECK(outcome(recorded({.board = board, .iterations = iterations})) == "balanced");
    }
  }
}

TEST_CASE("what a verdict names helps, and by about as much as it says") {
  for (std::uint32_t index = 0; index < 16; ++index) {
    DrawnWorkload workload = drawn_workload(7, index);
    workload.iterations = std::min<std::uint64_t>(workload.iterations, 20);
    const BottleneckReport report = DiagnosisRig(workload.builder()).watch_for_verdict().run().verdict();
    const Score result = score(workload, report);
    INFO(index, ": ", report.summary);
    CHECK(!result.names_in_vain());
    CHECK((!result.is_clear() || result.names_well()));
    CHECK((!report.cause || result.keeps_promise()));
  }
}

TEST_CASE("a loop with no full buffer and a dead port are deadlocks, and no innocent is named") {
  for (std::uint32_t index = 0; index < 10; ++index) {
    DrawnWorkload workload = drawn_workload(7, index);
    const std::vector<std::string> culprits = make_it_hang(workload);
    const BottleneckReport report = DiagnosisRig(workload.builder()).watch_for_verdict().run().verdict();
    INFO(index, ": ", report.summary);
    CHECK(report.verdict == Verdict::deadlock);
    CHECK((!report.cause || std::ranges::count(culprits, report.cause->name) > 0));
  }
}

TEST_CASE("a part of a port's time is never shown as the whole") {
  for (const char* event : {"PORT_STALLED_0", "PORT_RUNNING_0"}) {
    DiagnosisRig rig(TwoKernels{.output_rate = 0.14});
    const BottleneckReport report =
        rig.watch({std::string("tile_based_interface_tile_metrics=all:") + event}).run().verdict();
    for (const char* port : {"in", "out"}) CHECK(!row_of(report, port).demand);
  }
}

TEST_CASE("after a plain record, the advice is not to record") {
  const BottleneckReport report = DiagnosisRig(TwoKernels{.input_rate = 0}).watch_for_verdict().run(0).verdict();
  for (const BottleneckReport& open : {report, DiagnosisRig(TwoKernels{}).watch_for_verdict().run(1500).verdict()}) {
    CHECK(open.verdict == Verdict::unknown);
    CHECK(printed(open).find("aieutil record") == std::string::npos);
  }
}

TEST_CASE("a busy kernel is not named from counts that cannot show whether it limits") {
  DiagnosisRig rig(
      TwoKernels{.first_cycles = 400, .second_cycles = 700}.workload().edge("second", "first", 16, {{"initial", 1}}));
  CHECK(outcome(rig.watch({"tile_based_aie_metrics=all:heat_map"}).run().verdict()) == "unknown");
}

TEST_CASE("a loop is found in the middle of a run too") {
  DiagnosisRig rig(
      TwoKernels{.iterations = 10'000, .second_cycles = 800}.workload().edge("second", "first", 100, {{"initial", 1}}));
  const BottleneckReport report = rig.watch_for_verdict().run(100'000).poll(15'000, 10).verdict();
  REQUIRE(outcome(report) == "loop second");
  // 400 of the 1,500 cycles that two kernels and two transfers take.
  CHECK(report.remedies.front().gain_percent == doctest::Approx(26.7).epsilon(0.02));
}

TEST_CASE("the evidence splits a kernel's time and counts a port's words, as the workload's arithmetic has them") {
  const BottleneckReport report = recorded({.second_cycles = 1000, .second_conflicts = 40});
  const diagnosis::KernelTime& kernel = *row_of(report, "second").kernel;
  // Entering and returning take a cycle each.
  CHECK(kernel.work() == Cycles{50 * 1002});
  CHECK(kernel.stall(diagnosis::Stall::memory) == Cycles{50 * 40});
  CHECK(kernel.stall(diagnosis::Stall::cascade) == Cycles{0});
  CHECK(row_of(report, "out").port->running == Cycles{50 * 100});
  CHECK(report.evidence.front().stage.name == "second");
  CHECK(dump_json(report_json(report)) == Containing{R"({"verdict":"compute","name":"second","column":3,"row":3,)"});
}

TEST_CASE("back-pressure is followed up to the source and starvation down to the sink") {
  const BottleneckReport report = recorded({.second_cycles = 1000});
  CHECK(chain_of(report) == "in>first first>second out>second");
  CHECK(printed(report) == Containing{"Back-pressure        : in -> first -> second\n"});
  CHECK(printed(report) == Containing{"Starvation           : second -> out\n"});
}

TEST_CASE("the plan for a verdict needs no rotation, even with five ports in one column") {
  WorkloadBuilder workload("vek280", 20);
  for (unsigned index = 0; index < 2; ++index) {
    const std::string number = std::to_string(index);
    workload.plio("in" + number, 6).plio("out" + number, 6, {{"words_per_cycle", index == 1 ? 0.1 : 1}});
    workload.kernel("k" + number, tile_at(6, 3 + index), 500);
    workload.edge("in" + number, "k" + number, 100).edge("k" + number, "out" + number, 100);
  }
  DiagnosisRig rig(workload.plio("extra", 6).edge("extra", "k0", 100));
  const BottleneckReport report = rig.watch_for_verdict().run().verdict();
  CHECK(!rig.setup.rotates());
  CHECK(rig.messages().empty());
  CHECK(outcome(report) == "output out1");
  for (const char* port : {"in0", "in1", "extra", "out0", "out1"})
    CHECK(row_of(report, port).port->running == Cycles{2000});
}

TEST_CASE("idle time after the graph changes no verdict") {
  CHECK(outcome(DiagnosisRig(TwoKernels{.first_cycles = 700}).watch_for_verdict().run(5'000'000).verdict()) ==
        "compute first");
  CHECK(outcome(DiagnosisRig(TwoKernels{.input_rate = 0.1}).watch_for_verdict().run(5'000'000).verdict()) ==
        "input in");
  CHECK(outcome(with_idle_tail({.first_cycles = 700})) == "compute first");
  CHECK(outcome(with_idle_tail({})) == "balanced");
}

TEST_CASE("a window in the middle of a run gives the verdict of the whole") {
  const auto midway = [](TwoKernels graph) {
    graph.iterations = 10'000;
    DiagnosisRig rig(graph);
    return outcome(rig.watch_for_verdict().run(100'000).poll(10'000, 10).verdict());
  };
  CHECK(midway({.second_cycles = 700}) == "compute second");
  CHECK(midway({.input_rate = 0.14}) == "input in");
  CHECK(midway({.output_rate = 0.14}) == "output out");
  CHECK(midway({}) == "balanced");
}

TEST_CASE("while the pipeline fills, the first kernel is not blamed for being the only one at work") {
  for (const std::uint64_t cycles : {550U, 1500U, 3000U, 6000U}) {
    const TwoKernels graph{.second_cycles = 650};
    const std::string verdict = outcome(DiagnosisRig(graph).watch_for_verdict().run(cycles).verdict());
    INFO(cycles, ": ", verdict);
    CHECK((verdict == "unknown" || verdict == "compute second"));
  }
}

TEST_CASE("a user's own sets give the right verdict or unknown") {
  const std::vector<std::pair<TwoKernels, std::string>> graphs{{{.second_cycles = 700}, "compute second"},
                                                               {{.second_conflicts = 200}, "memory second"},
                                                               {{.input_rate = 0.14}, "input in"},
                                                               {{.output_rate = 0.14}, "output out"},
                                                               {{.iterations = 3, .output_rate = 0.14}, "output out"}};
  for (const char* setting : {"tile_based_aie_metrics=all:heat_map", "tile_based_aie_metrics=all:stalls",
                              "tile_based_interface_tile_metrics=all:input_throughputs",
                              "tile_based_interface_tile_metrics=all:output_throughputs"}) {
    for (const auto& planted : graphs) {
      const BottleneckReport report = DiagnosisRig(planted.first).watch({setting}).run().verdict();
      INFO(setting, ": ", report.summary);
      CHECK((outcome(report) == planted.second || (report.verdict == Verdict::unknown && !report.advice.empty())));
    }
  }
  const TwoKernels slow{.second_cycles = 700};
  CHECK(outcome(DiagnosisRig(slow).watch({"tile_based_aie_metrics=all:heat_map"}).run().verdict()) == "compute second");
}

TEST_CASE("the settings that unknown suggests do decide it") {
  const TwoKernels graph{.input_rate = 0.14};
  const BottleneckReport blind = DiagnosisRig(graph).run().verdict();
  REQUIRE(blind.verdict == Verdict::unknown);
  std::vector<std::string> settings;
  for (const std::string& advice : blind.advice) {
    if (advice.find("tile_based") != std::string::npos) settings.push_back(advice.substr(advice.find("tile_based")));
  }
  CHECK(outcome(DiagnosisRig(graph).watch(settings).run().verdict()) == "input in");
}

TEST_CASE("a stream that is full is not blamed on the kernels beside it") {
  DiagnosisRig rig(WorkloadBuilder("vek280", 50)
                       .plio("in", 2)
                       .plio("out", 3)
                       .kernel("expand", tile_at(2, 3), 600)
                       .kernel("reduce", tile_at(3, 3), 300)
                       .edge("in", "expand", 16)
                       .edge("expand", "reduce", 2000)
                       .edge("reduce", "out", 16));
  const BottleneckReport report = rig.watch_for_verdict().run().verdict();
  CHECK(outcome(report) == "transfer expand -> reduce");
  CHECK(report.summary == Containing{"the transfer from expand to reduce, which moves one word in a cycle"});
}

TEST_CASE("without metadata the kernels and ports are found in the registers") {
  DiagnosisRig rig(TwoKernels{.board = "npu2", .second_cycles = 700});
  rig.context.design = bare_design(rig.context.design->geometry, rig.context.design->partition);
  const BottleneckReport report = rig.watch_for_verdict().run().verdict();
  CHECK(outcome(report) == "compute core(3,3)");
  CHECK(chain_of(report) == "input3(2,0)>core(2,3) core(2,3)>core(3,3) output2(3,0)>core(3,3)");
}

TEST_CASE("--tile limits the rows and not the verdict") {
  const ReportOptions options{.tiles = {{{tile_at(2, 3), tile_at(2, 3)}}}};
  const BottleneckReport report =
      DiagnosisRig(TwoKernels{.second_cycles = 700}).watch_for_verdict().run().verdict(options);
  CHECK(outcome(report) == "compute second");
  CHECK(report.evidence.size() == 1);
}

TEST_CASE("with no evidence at all the verdict is unknown, and nothing reads as 0") {
  const std::string json = dump_json(report_json(diagnosis::analyse({}, {}, {})));
  CHECK(json == Containing{R"("verdict":"unknown","name":null,"column":null)"});
  CHECK(json == Containing{R"("run_cycles":null,"evidence":[],"chain":[])"});
}

TEST_CASE("a lone trace from silicon says what its events allow") {
  const auto scalar = of_silicon_trace("npu2-scalar-kernel", {"INSTR_EVENT_0", "INSTR_EVENT_1", "INSTR_VECTOR",
                                                              "MEMORY_STALL", "STREAM_STALL", "LOCK_STALL"});
  if (!scalar) return;
  CHECK(outcome(*scalar) == "compute core(0,2)");
  CHECK(printed(*scalar) == Containing{"CASCADE_STALL was not traced"});
  const auto unnamed = of_silicon_trace("npu2-scalar-kernel", {});
  CHECK(outcome(*unnamed) == "unknown");
  CHECK(unnamed->advice.front() == Containing{"--events"});
}

}  // namespace aieutil::testing
