#include "sim/probe.hpp"
#include "sim/workload/bundled.hpp"

namespace aieutil::testing {
namespace {

using sim::RunState;

/// in -> a -> b -> out, with a and b side by side and joined by `via`.
WorkloadBuilder two_kernels(std::string_view board, std::string_view via, unsigned first_cycles,
                            unsigned second_cycles) {
  const unsigned row = find_board(board)->geometry.memory_rows + 1U;
  WorkloadBuilder builder(board, 10);
  builder.gmio("in", 2)
      .gmio("out", 3)
      .kernel("a", tile_at(2, row), first_cycles)
      .kernel("b", tile_at(3, row), second_cycles);
  return builder.edge("in", "a", 16).edge("a", "b", 16, {{"via", via}}).edge("b", "out", 16);
}

std::uint32_t core_status(Probe& probe, Tile tile) {
  return probe.simulator().read(tile, core_registers_of(Generation::aie).status);
}

}  // namespace

TEST_CASE("every bundled workload loads, and all but the deadlock run to their end") {
  for (const sim::BundledWorkload& workload : sim::bundled_workloads()) {
    CAPTURE(workload.name);
    CHECK_FALSE(workload.description().empty());
    const sim::RunResult result = sim::Simulator::load(workload.source())->run();
    CHECK(result.state == (workload.name == "deadlock" ? RunState::deadlocked : RunState::finished));
    CHECK(result.pending_faults == 0);
  }
}

TEST_CASE("the pipeline's figures follow from its workload by arithmetic") {
  Probe probe(load_bundled("pipeline"));
  probe.driver().select_port(tile_at(10, 0), 0, slave_port(PortKind::south, 0));
  probe.driver().select_port(tile_at(14, 0), 0, master_port(PortKind::south, 2));
  const CounterAt words_in = probe.count(interface_at(10), "PORT_RUNNING_0");
  const CounterAt packets_in = probe.count(interface_at(10), "PORT_TLAST_0");
  const CounterAt words_out = probe.count(interface_at(14), "PORT_RUNNING_0");
  const CounterAt tasks_out = probe.count(interface_at(14), "DMA_S2MM_0_FINISHED_TASK");
  const CounterAt active = probe.count(core_at(10, 3), "ACTIVE");
  const CounterAt waiting = probe.count(core_at(10, 3), "LOCK_STALL");
  const CounterAt in_function = probe.count(core_at(10, 3), "INSTR_CALL", "INSTR_RETURN");
  const CounterAt descriptors = probe.count(memory_tile_at(10), "DMA_MM2S_SEL0_FINISHED_BD");
  const CounterAt tasks = probe.count(memory_tile_at(10), "DMA_MM2S_SEL0_START_TASK");
  const sim::RunResult result = probe.simulator().run();

  CHECK(probe[words_in] == 64 * 256);
  CHECK(probe[words_out] == 64 * 256);
  CHECK(probe[packets_in] == 64);
  CHECK(probe[tasks_out] == 64);
  CHECK(probe[descriptors] == 64);
  CHECK(probe[tasks] == 32);
  CHECK(probe[in_function] == 64 * 2000);
  // The first buffer takes 511 cycles at half rate, then 256 from the memory tile. The stall ends 8 later.
  CHECK(probe[waiting] == 511 + 256 + 8);
  CHECK(probe[active] == 511 + 256 + 8 + 64 * 2002);
  // The last buffer leaves in 256 cycles from the return on, and its descriptor ends in the cycle after.
  CHECK(result.cycles.value == 511 + 256 + 8 + 64 * 2002 + 256);
}

TEST_CASE("each kind of edge shows a slow consumer and a slow producer by its own stall, on every board") {
  const std::array<std::pair<std::string_view, std::string_view>, 4> stalls{
      {{"dma", "LOCK_STALL"}, {"shared", "LOCK_STALL"}, {"stream", "STREAM_STALL"}, {"cascade", "CASCADE_STALL"}}};
  for (const Board& board : all_boards()) {
    for (const auto& kind : stalls) {
      for (const bool slow_consumer : {true, false}) {
        CAPTURE(board.name);
        CAPTURE(kind.first);
        CAPTURE(slow_consumer);
        Probe probe(two_kernels(board.name, kind.first, slow_consumer ? 100 : 1000, slow_consumer ? 1000 : 100).load());
        const unsigned row = board.geometry.memory_rows + 1U;
        const Unit fast = core_at(slow_consumer ? 2 : 3, row);
        const CounterAt stalled = probe.count(fast, kind.second);
        const CounterAt calls = probe.count(fast, "INSTR_CALL");
        const CounterAt work = probe.count(fast, "INSTR_VECTOR");
        const sim::RunResult result = probe.simulator().run();
        CHECK(result.state == RunState::finished);
        CHECK(result.cycles.value > 10 * 1000);
        CHECK(result.cycles.value < 10 * 1000 + 300);
        CHECK(probe[calls] == 10);
        CHECK(probe[work] == 10 * 100);
        CHECK(probe[stalled] > 4000);
      }
    }
  }
}

TEST_CASE("bank conflicts stall a core for their cycles and show in its memory module") {
  Probe probe(WorkloadBuilder("vck190", 7).kernel("k", tile_at(5, 2), 100, {{"bank_conflicts", 30}}).load());
  const CounterAt stalled = probe.count(core_at(5, 2), "MEMORY_STALL");
  const CounterAt in_function = probe.count(core_at(5, 2), "INSTR_CALL", "INSTR_RETURN");
  const CounterAt conflicts = probe.count(memory_at(5, 2), "GROUP_MEMORY_CONFLICT");
  probe.simulator().run(Cycles{60});
  // On an even row the memory is to the west.
  CHECK(core_status(probe, tile_at(5, 2)) == (1U | 1U << 3));
  probe.simulator().run();
  CHECK(probe[stalled] == 7 * 30);
  CHECK(probe[conflicts] == 7 * 30);
  CHECK(probe[in_function] == 7 * 130);
  CHECK(core_status(probe, tile_at(5, 2)) == CoreRegisters::done.mask());
}

TEST_CASE("an edge's bank conflicts hold up its DMA channels") {
  WorkloadBuilder builder("vek280", 5);
  builder.plio("in", 4).plio("out", 4).buffer("stage", tile_at(4, 1)).edge("in", "stage", 64);
  Probe probe(builder.edge("stage", "out", 64, {{"bank_conflicts", 9}}).load());
  const CounterAt starved = probe.count(memory_tile_at(4), "DMA_MM2S_SEL0_MEMORY_STARVATION");
  const CounterAt in_first_buffer = probe.count(memory_tile_at(4), "CONFLICT_DM_BANK_1");
  const CounterAt in_second_buffer = probe.count(memory_tile_at(4), "CONFLICT_DM_BANK_13");
  probe.simulator().run();
  CHECK(probe[starved] == 5 * 9);
  CHECK(probe[in_first_buffer] == 3 * 9);
  CHECK(probe[in_second_buffer] == 2 * 9);
}

TEST_CASE("a wait for memory ends on time, even if the run is resumed after the channel's source has finished") {
  WorkloadBuilder builder("vck190", 1);
  Probe probe(builder.plio("in", 2).kernel("k", tile_at(2, 1), 50).edge("in", "k", 1, {{"bank_conflicts", 9}}).load());
  const CounterAt conflicts = probe.count(memory_at(2, 1), "GROUP_MEMORY_CONFLICT");
  probe.simulator().run(Cycles{12});
  probe.simulator().adopt(probe.simulator().save());
  probe.simulator().run();
  // The channel also opens its second buffer, for which no words come.
  CHECK(probe[conflicts] == 2 * 9);
}

TEST_CASE("a dead sink stalls its circuit all along, and the channel and the core behind it") {
  WorkloadBuilder builder("vek280", 10);
  builder.plio("out", 4, {{"words_per_cycle", 0}}).kernel("k", tile_at(4, 3), 50).edge("k", "out", 8);
  Probe probe(builder.load());
  probe.driver().select_port(tile_at(4, 3), 0, slave_port(PortKind::dma, 0));
  probe.driver().select_port(tile_at(4, 0), 0, master_port(PortKind::south, 0));
  const CounterAt at_source = probe.count(core_at(4, 3), "PORT_STALLED_0");
  const CounterAt at_sink = probe.count(interface_at(4), "PORT_STALLED_0");
  const CounterAt held = probe.count(memory_at(4, 3), "DMA_MM2S_0_STREAM_BACKPRESSURE");
  CHECK(probe.simulator().run().state == RunState::deadlocked);
  CHECK(probe.simulator().elapsed().value == 2 * 52 + 1);
  probe.simulator().run_exactly(Cycles{1000 - 105});
  // The first buffer is released in cycle 52.
  for (const CounterAt counter : {at_source, at_sink, held}) CHECK(probe[counter] == 1000 - 51);

  const DmaRegisters& dma = probe.driver().dma(tile_at(4, 3));
  const ChannelStatusFields status = dma.status({DmaDirection::mm2s, 0});
  CHECK(probe.read(tile_at(4, 3), {status.offset, status.stalled_on_stream}) == 1);
  CHECK(probe.read(tile_at(4, 3), dma.lock_value(0)) == 0);
  CHECK(probe.read(tile_at(4, 3), dma.lock_value(1)) == 1);
  CHECK(core_status(probe, tile_at(4, 3)) == (1U | 1U << 9));
}

TEST_CASE("a write count follows the words of the transfer under way") {
  Probe probe(WorkloadBuilder("npu2", 1).gmio("in", 0).kernel("k", tile_at(0, 2), 5).edge("in", "k", 500).load());
  probe.simulator().run(Cycles{123});
  CHECK(probe.simulator().read(tile_at(0, 2), probe.driver().dma(tile_at(0, 2)).write_count(0)) == 123);
}

TEST_CASE("a port keeps to its rate") {
  for (const double rate : {0.75, 0.3, 0.001}) {
    WorkloadBuilder builder("vck190", 4);
    builder.plio("in", 6, {{"words_per_cycle", rate}}).gmio("out", 6).edge("in", "out", 750);
    CHECK(builder.load()->run().cycles.value == doctest::Approx(2999 / rate + 2).epsilon(0.0005));
  }
}

TEST_CASE("a cycle of edges deadlocks unless one has initial buffers") {
  for (const std::string_view board : {"vck190", "npu1"}) {
    for (const std::string_view via : {"dma", "shared", "stream"}) {
      for (const unsigned initial : {0U, 1U, 2U}) {
        CAPTURE(board);
        CAPTURE(via);
        CAPTURE(initial);
        WorkloadBuilder builder = two_kernels(board, "dma", 40, 60);
        builder.edge("b", "a", 4, {{"via", via}, {"initial", initial}});
        CHECK(builder.load()->run().state == (initial == 0 ? RunState::deadlocked : RunState::finished));
      }
    }
  }
}

TEST_CASE("a buffer's fast reader does not run ahead on its slow reader's turns") {
  WorkloadBuilder builder("npu1", 20);
  builder.gmio("in", 1)
      .buffer("stage", tile_at(0, 1))
      .kernel("fast", tile_at(0, 2), 10)
      .kernel("slow", tile_at(0, 3), 1000);
  Probe probe(builder.edge("in", "stage", 8).edge("stage", "fast", 8).edge("stage", "slow", 8).load());
  const CounterAt fast = probe.count(core_at(0, 2), "INSTR_RETURN");
  const CounterAt slow = probe.count(core_at(0, 3), "INSTR_RETURN");
  probe.simulator().run(Cycles{5500});
  // The slow one has two buffers of its own, and the stage two more.
  CHECK(probe[slow] == 5);
  CHECK(probe[fast] == 5 + 2 + 2);
  CHECK(probe.simulator().run().state == RunState::finished);
  CHECK(probe[fast] == 20);
}

TEST_CASE("an input port sends the same words to all its edges") {
  WorkloadBuilder builder("vck190", 6);
  builder.plio("in", 8).kernel("a", tile_at(7, 1), 10).kernel("b", tile_at(9, 4), 300);
  Probe probe(builder.edge("in", "a", 32).edge("in", "b", 32, {{"via", "stream"}}).load());
  probe.driver().select_port(tile_at(8, 0), 0, slave_port(PortKind::south, 0));
  const CounterAt sent = probe.count(interface_at(8), "PORT_RUNNING_0");
  const CounterAt got = probe.count(core_at(9, 4), "INSTR_STREAM_GET");
  const CounterAt loaded = probe.count(memory_at(7, 1), "DMA_S2MM_0_FINISHED_BD");
  CHECK(probe.simulator().run().state == RunState::finished);
  CHECK(probe[sent] == 6 * 32);
  CHECK(probe[got] == 6 * 32);
  CHECK(probe[loaded] == 6);
}

TEST_CASE("words follow the switch registers, so a route that is taken away stops them") {
  Probe probe(load_bundled("pipeline"));
  const SwitchRegisters& ports = switch_of(Generation::aie_ml, TileKind::core);
  probe.simulator().write(tile_at(10, 3),
                          ports.configuration(PortRole::master, *ports.index_of(master_port(PortKind::dma, 0))), 0);
  CHECK(probe.simulator().run().state == RunState::deadlocked);
}

}  // namespace aieutil::testing
