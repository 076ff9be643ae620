#include "base/json.hpp"
#include "measure/readings/readings.hpp"
#include "model/activity.hpp"
#include "outcomes.hpp"

namespace aieutil::testing {
namespace {

/// in -> head -> mix <-> echo -> out. The edge back to mix has no buffer to start from.
WorkloadBuilder feedback_loop(std::string_view board, std::string_view forward, std::string_view back = "dma") {
  return WorkloadBuilder(board, 64)
      .gmio("in", 2)
      .gmio("out", 3)
      .kernel("head", tile_at(2, 5), 100, {{"timestamps", Json::array({7})}})
      .kernel("mix", tile_at(2, 3), 800)
      .kernel("echo", tile_at(3, 3), 600)
      .edge("in", "head", 64)
      .edge("head", "mix", 64)
      .edge("mix", "echo", 64, {{"via", forward}})
      .edge("echo", "mix", 64, {{"via", back}})
      .edge("echo", "out", 64);
}

status::TileState& state_in(status::ArraySnapshot& snapshot, Tile tile) {
  return *std::ranges::find(snapshot.tiles, tile, &status::TileState::tile);
}

/// A graph that has passed all its data, with its cores as they are before any: waiting for more.
diagnosis::Evidence waiting_for_more(DiagnosisRig& rig) {
  diagnosis::Evidence evidence = rig.run().evidence();
  for (status::ArraySnapshot& snapshot : evidence.snapshots) {
    for (const Tile tile : {tile_at(2, 3), tile_at(3, 3)}) state_in(snapshot, tile).core->status = 0x201;
  }
  for (status::TileState& state : evidence.snapshots.back().tiles) {
    if (state.timer) *state.timer += diagnosis::long_stillness;
  }
  return evidence;
}

}  // namespace

TEST_CASE("a cycle is found with no configuration, on every board and through every kind of edge") {
  for (const char* board : {"vck190", "vek280", "npu1", "npu2"}) {
    for (const char* via : {"dma", "shared", "stream", "cascade"}) {
      INFO(board, " ", via);
      const BottleneckReport report = DiagnosisRig(feedback_loop(board, via)).run().verdict();
      CHECK(has_findings(report));
      CHECK(chain_of(report) == "mix>echo echo>mix");
      REQUIRE(report.blocked.size() == 1);
      CHECK(report.blocked.front().name + ">" + report.blocked.front().waits_for == "head>mix");
    }
  }
}

TEST_CASE("the chain names each lock, DMA channel and stream, and each tile's last timestamp") {
  DiagnosisRig rig(feedback_loop("vek280", "dma"));
  diagnosis::Evidence evidence = rig.run().evidence();
  evidence.last_stamps = {{.tile = tile_at(3, 3), .id = 7, .cycle = Cycles{1234}}};
  const BottleneckReport report = diagnosis::analyse(evidence, rig.context, {});
  const std::vector<std::string>& through = report.chain.back().through;
  REQUIRE(through.size() == 5);
  CHECK(through[0] == Containing{"of (3,3)"});
  CHECK(through[1] == "S2MM 0 of (3,3)");
  CHECK(through[2] == "the stream");
  CHECK(through[3] == "MM2S 0 of (2,3)");
  CHECK(through[4] == Containing{"of (2,3)"});
  CHECK(printed(report) == Containing{"echo (3,3) waits for mix\n      last timestamp: id 7 at cycle 1,234\n"});
}

TEST_CASE("two cores that each wait for the other's lock are shown as a cycle [case 30]") {
  const BottleneckReport report = DiagnosisRig(feedback_loop("npu2", "shared", "shared")).run().verdict();
  CHECK(report.summary == "Deadlock: mix waits for echo, and echo waits for mix.");
  CHECK(report.chain_is_cycle);
  CHECK(report.chain.front().through.front() == Containing{"a lock of"});
}

TEST_CASE("the chain leads down to a source that never sends, or a sink that never takes") {
  for (const char* board : {"vck190", "vek280", "npu2"}) {
    INFO(board);
    const BottleneckReport dry = DiagnosisRig(TwoKernels{.board = board, .input_rate = 0}).run().verdict();
    CHECK(outcome(dry) == "deadlock in");
    CHECK(chain_of(dry).starts_with("second>first first>in in>"));
    const BottleneckReport full = DiagnosisRig(TwoKernels{.board = board, .output_rate = 0}).run().verdict();
    CHECK(outcome(full) == "deadlock out");
    CHECK(chain_of(full).starts_with("first>second second>out out>"));
  }
}

TEST_CASE("a core that computes for three seconds with no DMA is busy [case 31]") {
  DiagnosisRig rig(TwoKernels{.iterations = 2, .first_cycles = 3'750'000'000});
  const BottleneckReport report = rig.run(2'000'000'000).verdict();
  CHECK(report.state == GraphState::busy);
  CHECK(!has_findings(report));
}

TEST_CASE("stillness is judged by the tiles' cycles and not by the host's clock [case 32]") {
  DiagnosisRig rig(TwoKernels{.input_rate = 0.0001});
  const auto snapshot = [&] { return status::take_snapshot(*rig.device, *rig.context.design); };
  diagnosis::Evidence evidence{.routes = rig.routes};
  for (const std::uint64_t cycles : {100U, 2000U}) {
    rig.run(cycles);
    evidence.snapshots.push_back(snapshot());
  }
  evidence.snapshots.back().uptime += milliseconds(3'600'000);
  CHECK(!has_findings(diagnosis::analyse(evidence, rig.context, {})));
}

TEST_CASE("a slow source or sink between two words is no deadlock, at any moment") {
  for (const char* board : {"vck190", "vek280"}) {
    for (const std::uint64_t cycles : {0U, 5'000U, 1'234'567U, 9'000'000U}) {
      INFO(board, " at ", cycles);
      CHECK(!has_findings(DiagnosisRig(TwoKernels{.board = board, .input_rate = 0.0001}).run(cycles).verdict()));
      CHECK(!has_findings(DiagnosisRig(TwoKernels{.board = board, .output_rate = 0.0001}).run(cycles).verdict()));
    }
  }
}

TEST_CASE("a healthy graph is never stuck, wherever it is stopped") {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    DiagnosisRig rig(random_workload(seed).builder);
    for (const std::uint64_t cycles : {0U, 37U, 411U, 2503U}) {
      INFO(seed, " at ", cycles);
      CHECK(!has_findings(rig.run(cycles).verdict()));
    }
    CHECK(rig.run().verdict().state == GraphState::finished);
  }
}

TEST_CASE("a cycle is found while another part of the array still works") {
  WorkloadBuilder workload = feedback_loop("vek280", "dma");
  DiagnosisRig rig(workload.kernel("apart", tile_at(20, 8), 1'000'000));
  const BottleneckReport report = rig.run(100'000).verdict();
  CHECK(outcome(report) == "deadlock mix");
}

TEST_CASE("kernels that loop forever and have drained their data are idle, not stuck") {
  for (const char* board : {"vck190", "npu2"}) {
    DiagnosisRig rig(TwoKernels{.board = board});
    const BottleneckReport report = diagnosis::analyse(waiting_for_more(rig), rig.context, {});
    INFO(board, ": ", report.summary);
    CHECK(report.state == GraphState::idle);
    CHECK(!has_findings(report));
  }
}

TEST_CASE("a graph whose cores have not been started is no deadlock") {
  DiagnosisRig rig(TwoKernels{.input_rate = 0});
  diagnosis::Evidence evidence = rig.run().evidence();
  for (status::ArraySnapshot& snapshot : evidence.snapshots) state_in(snapshot, tile_at(2, 3)).core->status = 0x2;
  const BottleneckReport report = diagnosis::analyse(evidence, rig.context, {});
  INFO(report.summary);
  CHECK(report.state == GraphState::not_started);
}

TEST_CASE("a kernel that an error has halted is where the chain ends") {
  DiagnosisRig rig(TwoKernels{});
  diagnosis::Evidence evidence = waiting_for_more(rig);
  for (status::ArraySnapshot& snapshot : evidence.snapshots) state_in(snapshot, tile_at(2, 3)).core->status = 0x80001;
  const BottleneckReport report = diagnosis::analyse(evidence, rig.context, {});
  CHECK(outcome(report) == "deadlock first");
  CHECK(report.summary == Containing{"an error halted it"});
}

TEST_CASE("one snapshot never proves a deadlock") {
  DiagnosisRig rig(feedback_loop("vek280", "dma"));
  diagnosis::Evidence evidence = rig.run().evidence();
  evidence.snapshots.pop_back();
  CHECK(outcome(diagnosis::analyse(evidence, rig.context, {})) == "unknown");
}

}  // namespace aieutil::testing
