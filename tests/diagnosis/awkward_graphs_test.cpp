// Graphs that are made to mislead the verdict.

#include "outcomes.hpp"

namespace aieutil::testing {
namespace {

BottleneckReport verdict_on(const WorkloadBuilder& workload) {
  return DiagnosisRig(workload).watch_for_verdict().run().verdict();
}

/// in -> k0 -> k1 ... -> out along a row, in which every edge between kernels is `via`.
WorkloadBuilder row_of_kernels(std::uint64_t iterations, std::string_view via, const std::vector<unsigned>& cycles) {
  WorkloadBuilder workload("npu2", iterations);
  workload.gmio("in", 0).gmio("out", 1);
  std::string last = "in";
  for (unsigned at = 0; at < cycles.size(); ++at) {
    const std::string name = "k" + std::to_string(at);
    workload.kernel(name, tile_at(at, 2), cycles[at]).edge(last, name, 64, {{"via", at == 0 ? "dma" : via}});
    last = name;
  }
  return workload.edge(last, "out", 64);
}

}  // namespace

TEST_CASE("a source whose data all fits its buffers is not blamed for what its kernel waits for") {
  for (const char* via : {"dma", "shared", "stream", "cascade"}) {
    for (const std::uint64_t iterations : {1U, 2U, 4U, 40U}) {
      const std::string verdict = outcome(verdict_on(WorkloadBuilder("vek280", iterations)
                                                         .plio("in", 2)
                                                         .plio("taps", 3, {{"words_per_cycle", 0.1}})
                                                         .plio("out", 4)
                                                         .kernel("slow", tile_at(2, 3), 1000)
                                                         .kernel("join", tile_at(3, 3), 700)
                                                         .edge("in", "slow", 64)
                                                         .edge("slow", "join", 64, {{"via", via}})
                                                         .edge("taps", "join", 64, {{"depth", 4}})
                                                         .edge("join", "out", 64)));
      INFO(via, ", ", iterations, ": ", verdict);
      // In a run this short the last kernel's one turn counts as much.
      CHECK((verdict == "compute slow" || (verdict == "unknown" && iterations <= 4) ||
             (verdict == "compute join" && iterations <= 2)));
    }
  }
}

TEST_CASE("a source is not blamed for kernels that take turns on a single buffer") {
  const std::string verdict = outcome(verdict_on(WorkloadBuilder("npu1", 4)
                                                     .gmio("in", 1, {{"words_per_cycle", 0.1}})
                                                     .gmio("out", 2)
                                                     .buffer("stage", tile_at(1, 1))
                                                     .kernel("first", tile_at(1, 2), 800)
                                                     .kernel("second", tile_at(1, 3), 1000)
                                                     .edge("in", "stage", 64)
                                                     .edge("stage", "first", 64)
                                                     .edge("first", "second", 64, {{"via", "shared"}, {"depth", 1}})
                                                     .edge("second", "out", 64)));
  CHECK(verdict == "buffer first -> second");
}

TEST_CASE("a source is not blamed for the round trip of a feedback loop") {
  const std::string verdict = outcome(verdict_on(WorkloadBuilder("npu2", 3)
                                                     .gmio("in", 0)
                                                     .gmio("out", 1)
                                                     .kernel("first", tile_at(0, 2), 1000)
                                                     .kernel("second", tile_at(2, 2), 1000)
                                                     .kernel("third", tile_at(4, 2), 1000)
                                                     .edge("in", "first", 64, {{"depth", 3}})
                                                     .edge("first", "second", 64)
                                                     .edge("second", "third", 64)
                                                     .edge("third", "first", 64, {{"initial", 1}})
                                                     .edge("third", "out", 64)));
  INFO(verdict);
  CHECK(verdict.starts_with("loop "));
}

TEST_CASE("a short run is not called balanced on the estimate of an input that needs half as long") {
  const std::string verdict = outcome(verdict_on(WorkloadBuilder("npu2", 8)
                                                     .gmio("in", 2, {{"words_per_cycle", 0.033}})
                                                     .gmio("taps", 2, {{"words_per_cycle", 0.029}})
                                                     .gmio("out", 1)
                                                     .buffer("stage", tile_at(1, 1))
                                                     .kernel("join", tile_at(1, 2), 1083)
                                                     .kernel("side", tile_at(1, 3), 681)
                                                     .edge("in", "stage", 16, {{"depth", 4}})
                                                     .edge("stage", "join", 16)
                                                     .edge("taps", "side", 16, {{"depth", 3}})
                                                     .edge("side", "join", 16)
                                                     .edge("join", "out", 16, {{"depth", 4}})));
  INFO(verdict);
  CHECK(verdict == "compute join");
}

TEST_CASE("a slow source is found where only streams touch the ports, so that no descriptor counts iterations") {
  CHECK(outcome(verdict_on(WorkloadBuilder("vek280", 32)
                               .plio("in", 7, {{"words_per_cycle", 0.1}})
                               .plio("out", 6)
                               .kernel("first", tile_at(4, 4), 1000)
                               .kernel("second", tile_at(4, 3), 300)
                               .edge("in", "first", 128, {{"via", "stream"}})
                               .edge("first", "second", 128, {{"via", "shared"}})
                               .edge("second", "out", 128, {{"via", "stream"}}))) == "input in");
}

TEST_CASE("a kernel right above both its ports gives up counters that it does not need") {
  const BottleneckReport report = verdict_on(WorkloadBuilder("vck190", 20)
                                                 .plio("in", 6, {{"words_per_cycle", 0.08}})
                                                 .plio("out", 6)
                                                 .kernel("fir", tile_at(6, 1), 1000)
                                                 .edge("in", "fir", 100)
                                                 .edge("fir", "out", 100));
  CHECK(outcome(report) == "input in");
  for (const diagnosis::StageEvidence& row : report.evidence)
    CHECK((row.port ? row.port->running : row.kernel->busy()) == Cycles{row.port ? 2000U : 20 * 1002U});
}

TEST_CASE("a loop with an initial buffer is no deadlock, and its slow kernel is named") {
  for (const unsigned initial : {1U, 3U}) {
    WorkloadBuilder workload = row_of_kernels(30, "dma", {500, 900, 400});
    CHECK(outcome(verdict_on(workload.edge("k2", "k0", 16, {{"initial", initial}}))) ==
          (initial == 1 ? "loop k1" : "compute k1"));
  }
}

TEST_CASE("a memory tile that splits and joins hides neither a slow branch nor a slow sink") {
  const auto split = [](std::uint64_t right_cycles, double output_rate) {
    WorkloadBuilder workload("npu1", 16);
    workload.gmio("in", 1).gmio("out", 1, {{"words_per_cycle", output_rate}});
    workload.buffer("split", tile_at(1, 1)).buffer("join", tile_at(2, 1));
    workload.kernel("left", tile_at(1, 2), 1000).kernel("right", tile_at(2, 2), right_cycles);
    for (const char* kernel : {"left", "right"}) workload.edge("split", kernel, 64).edge(kernel, "join", 64);
    return outcome(verdict_on(workload.edge("in", "split", 128).edge("join", "out", 128)));
  };
  CHECK(split(1250, 1) == "compute right");
  CHECK(split(1000, 0.1) == "output out");
  CHECK(split(1000, 1) == "balanced");
}

TEST_CASE("the path through shared buffers and cascades runs the way of the data, and says that it is inferred") {
  for (const char* via : {"shared", "cascade"}) {
    for (const bool finishes : {true, false}) {
      DiagnosisRig rig(row_of_kernels(200, via, {500, 900, 400, 600}));
      rig.watch_for_verdict().run(finishes ? std::nullopt : std::optional(100'000U));
      const std::string text = printed(rig.verdict());
      CHECK(text == Containing{"Back-pressure        : in -> k0 ~> k1 (~> is inferred)\n"});
      CHECK(text == Containing{"Starvation           : k1 ~> k2 ~> k3 -> out (~> is inferred)\n"});
    }
  }
}

}  // namespace aieutil::testing
