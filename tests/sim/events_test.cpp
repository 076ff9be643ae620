#include <algorithm>
#include <set>

#include "model/event_list.hpp"
#include "plan/metric_sets.hpp"
#include "sim/probe.hpp"

namespace aieutil::testing {
namespace {

/// Ten iterations of 102 cycles, each with its call in its second cycle and its return in its last.
Probe ten_calls(std::string_view board = "npu1") {
  return Probe(WorkloadBuilder(board, 10).kernel("k", tile_at(1, 3), 100).load());
}
constexpr Unit caller = core_at(1, 3);

/// The first kernel has every kind of edge, and both channels in each direction. Every DMA channel of (2,1) is in use.
WorkloadBuilder workload_with_every_cause(const Board& board) {
  const unsigned row = board.geometry.memory_rows + 1U;
  const auto conflicts = WorkloadBuilder::Field{"bank_conflicts", 3};
  WorkloadBuilder builder(board.name, 40);
  builder.set("event_trace", true).kernel("a", tile_at(2, row), 30, {conflicts});
  for (const std::string number : {"0", "1"}) {
    builder.gmio("in" + number, 2, {{"words_per_cycle", 0.5}}).edge("in" + number, "a", 8, {conflicts});
    builder.gmio("out" + number, 2, {{"words_per_cycle", 0.02}}).edge("a", "out" + number, 8, {conflicts});
  }
  builder.kernel("b", tile_at(3, row), 20).kernel("c", tile_at(3, row + 1), 900);
  builder.edge("a", "b", 8, {{"via", "cascade"}}).edge("b", "c", 8, {{"via", "stream"}});
  for (const Module module : modules_of(TileKind::core)) {
    const EventTable& events = events_of(board.geometry.generation, module);
    for (const EventInfo& event : events.all()) {
      if (events.is_error(event) && event.name.find("FP_") != std::string_view::npos) {
        builder.fault(9, tile_at(2, row), event.name);
      }
    }
  }
  builder.fault(9, tile_at(2, row), "DM_PARITY_ERROR_BANK_2");
  if (board.geometry.memory_rows == 0) return builder;
  builder.fault(9, tile_at(2, 1), "DM_ECC_ERROR_2BIT");
  for (unsigned index = 0; index < 6; ++index) {
    // Each buffer feeds the next. The first edge starts starved, and is later held back by the slow second.
    const std::string name = "ring" + std::to_string(index);
    builder.buffer(name, tile_at(2, 1));
    builder.edge(name, "ring" + std::to_string((index + 1) % 6), 8,
                 {{"bank_conflicts", index == 1 ? 50 : 3}, {"initial", index >= 1 && index <= 3 ? 2 : 0}});
  }
  return builder;
}

/// What an application or a tool sets up itself: selectors, a watchpoint, a sequence, trace, user events and locks.
void arm_every_cause(Probe& probe, Tile tile) {
  Driver& driver = probe.driver();
  const TileKind kind = driver.kind_of(tile);
  for (unsigned selector = 0; selector < 8; ++selector) {
    driver.select_port(tile, selector,
                       port_of(driver.geometry().generation, kind,
                               {kind == TileKind::interface ? DmaDirection::s2mm : DmaDirection::mm2s, 0}));
  }
  for (const Module module : modules_of(kind)) {
    const Unit unit{tile, module};
    const ModuleRegisters& layout = driver.layout(unit);
    for (const unsigned user : {0U, 1U}) driver.generate(unit, driver.events(unit).user(user));
    probe.simulator().write(tile, layout.combo_input(0).offset, 0x00'01'01'01);  // TRUE three times, and no reset.
    const WatchpointFields& watch = layout.watchpoint_fields;
    if (layout.watchpoints > 0)
      probe.simulator().write(tile, layout.watchpoint(0), watch.dma.mask() | watch.write.mask());
  }
}

void queue_transfers_that_wait_for_a_lock(Probe& probe, Tile tile) {
  const BufferId buffer = probe.simulator().create_buffer(64);
  probe.simulator().write_descriptor(tile, 15, {.words = 8, .acquire = LockStep{3, 1}, .release = LockStep{3, 0}},
                                     buffer);
  for (const DmaDirection direction : dma_directions) {
    for (const DmaChannel channel : {DmaChannel{direction, 0}, DmaChannel{direction, 1}}) {
      probe.driver().queue_descriptor(tile, channel, 15);
    }
  }
}

std::set<std::pair<Module, EventId>> events_of_all_metric_sets(Generation generation) {
  std::set<std::pair<Module, EventId>> events;
  for (const MetricSet& set : metric_sets()) {
    if (!set.exists_on(generation)) continue;
    const std::array modules{set.module, Module::memory};
    for (const std::string_view list : {set.events, set.memory_events, set.dma_events}) {
      for (const std::string_view word :
           list.empty() ? std::vector<std::string_view>{} : plan::split_event_list(list)) {
        const plan::ListedEvent listed = plan::parse_event(word, generation, modules).value();
        const EventId id = listed.event.edge ? listed.event.edge->event : listed.event.id;
        events.emplace(listed.event.source, id);
        if (listed.needs != plan::Needs::channel_number) continue;
        events.emplace(listed.event.source, EventId{static_cast<std::uint8_t>(id.value + 1)});
      }
    }
  }
  return events;
}

}  // namespace

TEST_CASE("every event that a metric set uses has a cause, on every board") {
  for (const Board& board : all_boards()) {
    Probe probe(workload_with_every_cause(board).load());
    const unsigned row = board.geometry.memory_rows + 1U;
    const std::array tiles{tile_at(2, 0), tile_at(2, 1), tile_at(2, row), tile_at(3, row), tile_at(3, row + 1)};
    for (const Tile tile : tiles) arm_every_cause(probe, tile);
    if (board.geometry.memory_rows > 0) {
      for (const DmaDirection direction : dma_directions)
        probe.driver().select_dma_channel(tile_at(2, 1), 1, {direction, 1});
    }
    REQUIRE(probe.simulator().run().state == sim::RunState::finished);
    queue_transfers_that_wait_for_a_lock(probe, tile_at(2, 0));
    probe.simulator().run_exactly(Cycles{10});

    const auto events = events_of_all_metric_sets(board.geometry.generation);
    CHECK(events.size() > 60);
    for (const auto& event : events) {
      const std::string name = events_of(board.geometry.generation, event.first).name_of(event.second);
      // The simulator has no microcontrollers.
      if (name.starts_with("UC_")) continue;
      const bool happened = std::ranges::any_of(tiles, [&](Tile tile) {
        return board.geometry.contains(Unit{tile, event.first}) && probe.has_happened({tile, event.first}, name);
      });
      CHECK_MESSAGE(happened, board.name, " ", name_of(event.first), " ", name);
    }
  }
}

TEST_CASE("a group is the OR of its enabled members") {
  Probe probe = ten_calls();
  const EventTable& events = probe.driver().events(caller);
  const CounterAt flow = probe.count(caller, "GROUP_CORE_PROGRAM_FLOW");
  probe.simulator().run(Cycles{5 * 102});
  CHECK(probe[flow] == 5 * 102);
  probe.driver().set_group_members(caller, events.id_of("GROUP_CORE_PROGRAM_FLOW"),
                                   1U << events.find("INSTR_CALL")->bit | 1U << events.find("INSTR_RETURN")->bit);
  probe.simulator().run();
  CHECK(probe[flow] == 5 * 102 + 5 * 2);
}

TEST_CASE("a combo joins two events by its operation") {
  for (const auto& expected : {std::pair{ComboOperation::both, 1U},
                               {ComboOperation::first_not_second, 99U},
                               {ComboOperation::either, 100U},
                               {ComboOperation::first_or_not_second, 102U}}) {
    Probe probe = ten_calls();
    probe.driver().set_combo(caller, 1, probe.event(caller, "INSTR_VECTOR"), expected.first,
                             probe.event(caller, "INSTR_CALL"));
    const CounterAt combo = probe.count(caller, "COMBO_EVENT_1");
    probe.simulator().run(Cycles{10 * 102});
    CHECK(probe[combo] == 10 * expected.second);
  }
}

TEST_CASE("an edge detector fires for one cycle at a rise or a fall") {
  Probe probe = ten_calls();
  probe.driver().set_edge_detector(caller, 0, probe.event(caller, "INSTR_VECTOR"), {.rising = true});
  probe.driver().set_edge_detector(caller, 1, probe.event(caller, "INSTR_VECTOR"), {.falling = true});
  const CounterAt rises = probe.count(caller, "EDGE_DETECTION_EVENT_0");
  const CounterAt between = probe.count(caller, "EDGE_DETECTION_EVENT_0", "EDGE_DETECTION_EVENT_1");
  probe.simulator().run();
  CHECK(probe[rises] == 10);
  CHECK(probe[between] == 10 * 100);
}

TEST_CASE("a counter raises its event at its threshold, and may reset itself by it") {
  Probe probe = ten_calls();
  const CounterAt calls = probe.count(caller, "INSTR_CALL");
  const CounterAt thirds = probe.count(caller, "PERF_CNT_0");
  probe.driver().set_counter_threshold(caller, calls.index, 3);
  probe.driver().set_counter_reset_event(caller, calls.index, probe.event(caller, "PERF_CNT_0"));
  probe.simulator().run();
  CHECK(probe[calls] == 10 % 3);
  CHECK(probe[thirds] == 10 / 3);
}

TEST_CASE("ten billion quiet cycles wrap the counters and not the timers") {
  constexpr std::uint64_t cycles = 10'000'000'000;
  Probe probe(WorkloadBuilder("vck190", 1).kernel("k", tile_at(1, 3), 2 * cycles).load());
  const CounterAt active = probe.count(caller, "ACTIVE");
  const CounterAt wraps = probe.count(caller, "PERF_CNT_1");
  probe.simulator().run(Cycles{cycles});
  CHECK(probe[active] == cycles - 2 * (std::uint64_t{1} << 32));
  CHECK(probe[wraps] == 2);
  CHECK(probe.driver().read_timer(caller).value == cycles);
  // ECC scrubbing has counter 0 count from 1 to a million.
  CHECK(probe.driver().read_counter(caller, 0) == 1'000'000);
}

TEST_CASE("a timer fires at its trigger value, and is zeroed by a write or by its reset event") {
  Probe probe = ten_calls();
  probe.driver().set_timer_trigger(caller, Cycles{300});
  const CounterAt since = probe.count(caller, "TIMER_VALUE_REACHED", "NONE");
  probe.simulator().run(Cycles{350});
  CHECK(probe[since] == 51);
  probe.driver().reset_timer(caller);
  probe.simulator().run(Cycles{7});
  CHECK(probe.driver().read_timer(caller).value == 7);
  probe.driver().set_timer_control(caller, probe.event(caller, "INSTR_CALL"), false);
  probe.simulator().run(Cycles{4 * 102 + 30 - 357});
  CHECK(probe.driver().read_timer(caller).value == 29);
}

TEST_CASE("a broadcast goes up and down and then sideways, as far as it is not blocked") {
  Probe probe(WorkloadBuilder("npu2", 10).kernel("k", tile_at(1, 3), 100).kernel("other", tile_at(2, 3), 1).load());
  probe.driver().broadcast(caller, 9, probe.event(caller, "INSTR_CALL"));
  probe.driver().block_broadcast(core_at(1, 4), BroadcastSwitch::a, 9, std::array{Side::north});
  const CounterAt below = probe.count(interface_at(1), "BROADCAST_A_9");
  const CounterAt above_and_beside = probe.count(memory_at(2, 4), "BROADCAST_9");
  const CounterAt behind_the_block = probe.count(core_at(1, 5), "BROADCAST_9");
  const CounterAt round_the_block = probe.count(core_at(2, 5), "BROADCAST_9");
  probe.simulator().run();
  CHECK(probe[below] == 10);
  CHECK(probe[above_and_beside] == 10);
  CHECK(probe[behind_the_block] == 0);
  CHECK(probe[round_the_block] == 0);
}

TEST_CASE("the driver's broadcast zeroes all timers together, on every board") {
  for (const Board& board : all_boards()) {
    Probe probe(WorkloadBuilder(board.name, 10).kernel("k", caller.tile, 100).kernel("l", tile_at(2, 4), 100).load());
    std::vector<Tile> tiles;
    for (unsigned column = 0; column < board.geometry.columns; ++column) {
      for (unsigned row = 0; !probe.simulator().is_gated(tile_at(column, row)); ++row)
        tiles.push_back(tile_at(column, row));
    }
    probe.simulator().run(Cycles{500});
    probe.driver().synchronise_timers(tiles, 10, 11);
    probe.simulator().run(Cycles{20});
    for (const Unit unit : {caller, memory_at(1, 3), core_at(2, 4), memory_at(2, 4), interface_at(4)}) {
      CHECK(probe.driver().read_timer(unit).value == 20);
    }
  }
}

TEST_CASE("a fault sets its status bit and enters the error log at its time, as an injected error does") {
  WorkloadBuilder builder("vck190", 10);
  Probe probe(builder.set("clock_mhz", 500).kernel("k", caller.tile, 100).fault(400, caller.tile, "fp_invalid").load());
  CHECK(probe.simulator().run(Cycles{399}).pending_faults == 1);
  CHECK_FALSE(probe.has_happened(caller, "FP_INVALID"));
  probe.simulator().run(Cycles{101});
  probe.simulator().inject(caller.tile, "DMA_S2MM_0_ERROR");
  CHECK(probe.has_happened(caller, "FP_INVALID"));
  CHECK(probe.has_happened(memory_at(1, 3), "GROUP_ERRORS"));
  const PackedList<ErrorRecord> records = probe.simulator().error_log().records;
  REQUIRE(records.size() == 2);
  CHECK(records[0].uptime == Nanoseconds{800});
  CHECK(records[1].uptime == Nanoseconds{1000});
  CHECK(records[1].module == Module::memory);
}

TEST_CASE("the simulator refuses what Linux refuses") {
  Probe probe = ten_calls("vek280");
  sim::Simulator& simulator = probe.simulator();
  CHECK(error_from([&] { return simulator.read(tile_at(9, 3), core_registers_of(Generation::aie).status); }) ==
        Containing{"clock-gated"});
  CHECK(error_from([&] { probe.driver().write_descriptor(tile_at(2, 0), 0, {.words = 8}); }) ==
        Containing{"the kernel keeps it"});
  CHECK(error_from([&] { simulator.write_descriptor(tile_at(2, 0), 0, {.words = 9}, simulator.create_buffer(32)); }) ==
        Containing{"does not fit"});
  CHECK(simulator.reserve(caller, ResourceKind::counter)->index == 1);
}

}  // namespace aieutil::testing
