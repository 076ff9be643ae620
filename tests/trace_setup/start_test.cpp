#include "driver/driver.hpp"
#include "rig.hpp"

namespace aieutil::testing {
namespace {

Rig::Settings everything_with(const Chain& chain, const Rig::Settings& more) {
  Rig::Settings settings = trace_everything(chain.board->geometry);
  settings.insert(settings.end(), more.begin(), more.end());
  return settings;
}

}  // namespace

TEST_CASE("one broadcast starts all units in the same cycle, and timers that differ are measured [case 10]") {
  for (const Board& board : all_boards()) {
    INFO(board.name);
    const Chain chain(board);
    Rig rig(chain.workload(false));
    rig.device->run_exactly(Cycles{300});
    {
      const DeviceStep step(*rig.device);
      Driver(*rig.device, board.geometry).reset_timer(chain.first_memory);
    }
    REQUIRE(rig.configure(everything_with(chain, {"core_trace_mode=event_time"})));
    const Cycles traced = rig.device->run().cycles;

    for (const auto& [unit, runs] : rig.read()) CHECK(runs.at(0).last_cycle == traced);
    CHECK(rig.first_high(chain.first_core, "INSTR_RETURN") == rig.first_high(chain.first_memory, "INSTR_RETURN"));
    CHECK(rig.setup.timer_reference == chain.input);
    CHECK(rig.unit(chain.first_core).traced.timer_offset == 0);
    CHECK(rig.unit(chain.first_memory).traced.timer_offset == -300);
  }
}

TEST_CASE("the start broadcast reaches no tile beyond those that are traced") {
  const Chain chain("vek280");
  Rig rig(chain.workload(false));
  REQUIRE(rig.configure({"tile_based_aie_tile_metrics={2,1}:functions"}));
  const ModuleRegisters& layout = registers_of(Generation::aie_ml, Module::core);
  const std::uint32_t start = layout.trace_start().field.get(rig.unit(chain.first_core).registers[0]);
  const DeviceStep step(*rig.device);
  const auto saw_start = [&](Tile tile) {
    return bit(start % 32).is_set(rig.device->read(tile, layout.event_status(start / 32)));
  };
  CHECK(saw_start(tile_at(2, 4)));
  CHECK_FALSE(saw_start(tile_at(2, 5)));
  CHECK_FALSE(saw_start(tile_at(3, 4)));
}

TEST_CASE("start_time delays every unit alike") {
  for (const Board& board : all_boards()) {
    INFO(board.name);
    const Chain chain(board);
    Rig rig(chain.workload(false));
    REQUIRE(rig.configure(everything_with(chain, {"start_time=3000", "core_trace_mode=event_time"})));
    rig.device->run_exactly(Cycles{10'000});
    CHECK(rig.read().size() == rig.setup.units.size());
    for (const auto& [unit, runs] : rig.runs) CHECK(runs.at(0).last_cycle == Cycles{7000});
  }
}

TEST_CASE("a delay beyond 32 bits takes a second counter") {
  const Chain chain("vek280", 1);
  Rig rig(chain.workload(true));
  REQUIRE(rig.configure({"tile_based_interface_tile_metrics=all:input_ports", "start_time=6000000000"}));
  rig.device->run_exactly(Cycles{6'000'000'500});
  CHECK(rig.read().at(chain.input).at(0).last_cycle.value == 499);  // The second counter fires a cycle after the first.
}

TEST_CASE("start_iteration starts each core at its own iteration, and the other units with the first core") {
  for (const Board& board : all_boards()) {
    INFO(board.name);
    const Chain chain(board, 8);
    Rig rig(chain.workload(false));
    REQUIRE(rig.configure(everything_with(chain, {"start_type=iteration", "start_iteration=6"})));
    CHECK(rig.said == Containing{"start with that of " + to_string(chain.first_core.tile)});
    rig.device->run();
    rig.read();
    CHECK(rig.cycles_high(chain.first_core, "INSTR_RETURN") == 3);
    CHECK(rig.cycles_high(chain.second_memory, "INSTR_RETURN") == 3);
    CHECK(rig.runs.at(chain.output).at(0).start.timer == rig.runs.at(chain.first_memory).at(0).start.timer);
  }
}

TEST_CASE("a kernel's event0 starts the trace, and its event1 stops it only on request [case 13]") {
  for (const Board& board : all_boards()) {
    INFO(board.name);
    const Chain chain(board);
    for (const bool stops : {false, true}) {
      Rig rig(chain.workload(true));
      REQUIRE(rig.configure({"tile_based_aie_tile_metrics=all:functions", "start_type=kernel_event0",
                             stops ? "end_type=event1" : "end_type=disable_event"}));
      rig.device->run();
      CHECK(rig.read().at(chain.first_memory).size() == (stops ? chain.iterations : 1));
      CHECK(rig.first_high(chain.first_memory, "INSTR_CALL") == 2);  // The cycle after that of event0().
      CHECK(rig.cycles_high(chain.first_memory, "INSTR_CALL") == chain.iterations);
    }
  }
}

TEST_CASE("a unit whose start never comes sends nothing, and is known to be idle [case 9]") {
  const Chain chain("npu2", 4);
  Rig rig(chain.workload(true));
  REQUIRE(rig.configure(everything_with(chain, {"start_type=iteration", "start_iteration=5"})));
  rig.device->run();
  CHECK(rig.read().empty());
  REQUIRE_FALSE(rig.recording.units.empty());
  for (const TracedUnit& unit : rig.recording.units) CHECK(unit.final_state == 0);
  for (const TraceBuffer& buffer : rig.recording.buffers) CHECK(buffer.bytes->size() == 0);
}

TEST_CASE("a start that needs a counter is refused when the core has none free") {
  const Chain chain("vek280");
  Rig rig(chain.workload(true));
  {
    const DeviceStep step(*rig.device);
    while (rig.device->reserve(chain.first_core, ResourceKind::counter)) continue;
  }
  CHECK_FALSE(rig.configure({"tile_based_aie_tile_metrics=all:functions", "start_time=100"}));
  CHECK(rig.said == Containing{"needs a counter of (2,4) core, and none is free"});
}

TEST_CASE("a unit's own user event starts the trace when the interface has none free") {
  for (const Board& board : all_boards()) {
    INFO(board.name);
    const Chain chain(board);
    Rig rig(chain.workload(false));
    {
      const DeviceStep step(*rig.device);
      while (rig.device->reserve(chain.input, ResourceKind::user_event)) continue;
    }
    REQUIRE(rig.configure({"tile_based_aie_tile_metrics=all:functions"}));
    rig.device->run();
    rig.read();
    CHECK(rig.cycles_high(chain.first_core, "INSTR_CALL") == chain.iterations);
    CHECK(rig.cycles_high(chain.second_memory, "INSTR_CALL") == chain.iterations);
  }
}

}  // namespace aieutil::testing
