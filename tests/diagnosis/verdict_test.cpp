#include "diagnosis/verdict_plan.hpp"
#include "outcomes.hpp"
#include "support/files.hpp"
#include "support/planted_workloads.hpp"
#include "trace/trace_report.hpp"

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
  const trace::TraceReport trace = trace::analyse(recording, std::nullopt, {}, {.slot_names = std::move(slots)});
  return diagnosis::analyse({.trace = &trace}, {}, {});
}

}  // namespace

TEST_CASE("each cause is named on every board, in a run of four iterations and in a long one") {
  for (const char* board : {"vck190", "vek280", "npu1", "npu2"}) {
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

TEST_CASE("planted causes are found, and no innocent is named") {
  unsigned right = 0;
  for (std::uint32_t index = 0; index < 60; ++index) {
    const PlantedWorkload workload = planted_workload(7, index);
    const BottleneckReport report = DiagnosisRig(workload.builder).watch_for_verdict().run().verdict();
    INFO(index, ": ", report.summary);
    CHECK(grade(workload, report) <= Grade::undecided);
    right += grade(workload, report) == Grade::right ? 1 : 0;
  }
  CHECK(right >= 57);
}

TEST_CASE("an output whose words got no counter is not tied with a kernel on its stalls alone") {
  const PlantedWorkload workload = planted_workload(2027, 1190);
  CHECK(grade(workload, DiagnosisRig(workload.builder).watch_for_verdict().run().verdict()) <= Grade::undecided);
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
  CHECK(outcome(report) == "unknown");
  CHECK(report.summary == Containing{"the stream from expand to reduce"});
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
