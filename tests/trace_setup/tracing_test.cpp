// What is traced, from settings to decoded events.
#include "arch/packet_header.hpp"
#include "driver/driver.hpp"
#include "plan/metric_sets.hpp"
#include "rig.hpp"

namespace aieutil::testing {
namespace {

void check_every_unit_is_whole(Rig& rig) {
  REQUIRE(rig.read().size() == rig.setup.units.size());
  for (const auto& [unit, runs] : rig.runs) {
    REQUIRE(runs.size() == 1);
    CHECK((runs[0].stopped || runs[0].start.mode == TraceMode::execution));  // That mode has no known Stop frame.
    CHECK(runs[0].gaps.empty());
  }
}

std::string selector_key(Module module) {
  if (module == Module::core) return "tile_based_aie_tile_metrics";
  return module == Module::interface ? "tile_based_interface_tile_metrics" : "tile_based_memory_tile_metrics";
}

}  // namespace

TEST_CASE(
    "64 KiB are a running cycle for each word of a stream in the trace, on every board and either kind of route") {
  for (const Board& board : all_boards()) {
    for (const bool compiled : {true, false}) {
      INFO(board.name << " compiled " << compiled);
      const Chain chain(board, 64);
      Rig rig(chain.workload(compiled));
      REQUIRE(rig.configure(trace_everything(board.geometry), {.may_route = !compiled}));
      CHECK(rig.said.empty());
      rig.device->run();

      check_every_unit_is_whole(rig);
      const std::uint64_t running = board.name == "vek385" ? 8192 : 16384;
      CHECK(rig.cycles_high(chain.input, "PORT_RUNNING_0") == running);
      CHECK(rig.cycles_high(chain.output, "PORT_RUNNING_0") == running);
      CHECK(rig.unit(chain.output).traced.slots.at(0).label == "out");
      CHECK(rig.setup.streams.at(0).laid != compiled);
      CHECK(rig.cycles_high(chain.first_core, "INSTR_CALL") == 64);
      CHECK(rig.cycles_high(chain.first_memory, "INSTR_CALL") == 64);
      CHECK(rig.cycles_high(chain.second_memory, "INSTR_RETURN") == 64);
      if (board.geometry.memory_rows > 0) CHECK(rig.cycles_high(chain.stage, "DMA_S2MM_SEL0_FINISHED_BD") == 64);
    }
  }
}

TEST_CASE("every trace set can be had in full, and leaves timing and registers as they were [case 16]") {
  for (const Board& board : all_boards()) {
    const Chain chain(board, 3);
    const Cycles untraced = chain.workload(false).load()->run().cycles;
    for (const MetricSet& set : metric_sets()) {
      if (set.purpose != Purpose::trace || !set.exists_on(board.geometry.generation)) continue;
      if (set.module == Module::memory_tile && board.geometry.memory_rows == 0) continue;
      INFO(board.name << " " << set.name);
      Rig rig(chain.workload(false));
      const std::vector<std::uint32_t> before = rig.settings_registers();
      REQUIRE(rig.configure({selector_key(set.module) + "=all:" + std::string(set.name)}));
      CHECK(rig.said == "");
      CHECK(rig.device->run().cycles == untraced);
      check_every_unit_is_whole(rig);
      rig.take_off();
      CHECK((rig.settings_registers() == before));
    }
  }
}

TEST_CASE("any workload takes as long with trace as without, by compiled routes or laid ones") {
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    INFO("seed " << seed);
    RandomWorkload random = random_workload(seed);
    const Cycles untraced = random.builder.set("event_trace", false).load()->run().cycles;
    Rig rig(random.builder.set("event_trace", seed / 4 % 2 == 0));
    REQUIRE(rig.configure({"tile_based_aie_tile_metrics=all:all_stalls_dma",
                           "tile_based_interface_tile_metrics=all:input_output_ports"}));
    CHECK(rig.device->run().cycles == untraced);
    rig.read();
    CHECK(rig.cycles_high({random.input, Module::interface}, "PORT_RUNNING_0") == random.words);
  }
}

TEST_CASE("a core is traced in each of its three modes") {
  const Chain chain("vek280");
  Rig rig(chain.workload(true));
  const auto only_run = [&](const Rig::Settings& settings) {
    REQUIRE(rig.configure(settings));
    rig.device->run();
    return rig.read().at(chain.first_core).at(0);
  };
  SUBCASE("Event-PC, as in XRT") {
    CHECK(only_run({"tile_based_aie_tile_metrics=all:functions"}).start.mode == TraceMode::event_pc);
    CHECK(rig.cycles_high(chain.first_core, "INSTR_RETURN") == chain.iterations);
  }
  SUBCASE("Event-Time") {
    const auto run = only_run({"tile_based_aie_tile_metrics=all:functions", "core_trace_mode=event_time"});
    CHECK(run.start.mode == TraceMode::event_time);
    CHECK(rig.first_high(chain.first_core, "INSTR_RETURN") - rig.first_high(chain.first_core, "INSTR_CALL") ==
          Chain::kernel_cycles);
  }
  SUBCASE("execution") {
    const trace::RecordedRun run = only_run({"tile_based_aie_tile_metrics=all:execution"});
    CHECK(run.start.mode == TraceMode::execution);
    CHECK(run.steps.size() > chain.iterations);
  }
}

TEST_CASE("packets carry XRT's types") {
  const Chain chain("vek280");
  Rig rig(chain.workload(true));
  REQUIRE(rig.configure(trace_everything(rig.design.geometry)));
  const auto type_of = [&](Unit unit) { return PacketHeader::type_field.get(rig.unit(unit).registers[1]); };
  CHECK(type_of(chain.first_core) == 0);
  CHECK(type_of(chain.first_memory) == 1);
  CHECK(type_of(chain.stage) == 3);
  CHECK(type_of(chain.input) == 4);
}

TEST_CASE("the first generation's keep-alive events bridge a long silence") {
  const Chain chain("vck190", 1);
  Rig rig(chain.workload(true));
  Rig::Settings settings{"tile_based_aie_tile_metrics=all:functions"};
  std::uint64_t period = 0x3FF00;
  SUBCASE("es2") {}
  SUBCASE("es1") {
    settings.emplace_back("counter_scheme=es1");
    period = 1020;
  }
  REQUIRE(rig.configure(settings));
  rig.device->run_exactly(Cycles{600'000});
  CHECK(rig.read().at(chain.first_memory).at(0).last_cycle == Cycles{600'000});
  CHECK(rig.cycles_high(chain.first_memory, "PERF_CNT_0") == 600'000 / period);
  CHECK(rig.unit(chain.first_memory).traced.slots.at(2).keep_alive);
}

TEST_CASE("an event or a keep-alive that cannot be had is named, and the other slots keep their places") {
  const Chain chain("vck190");
  Rig rig(chain.workload(true));
  {
    const DeviceStep step(*rig.device);
    while (rig.device->reserve(chain.first_core, ResourceKind::port_selector)) continue;
    while (rig.device->reserve(chain.first_memory, ResourceKind::counter)) continue;
  }
  REQUIRE(rig.configure({"tile_based_aie_tile_metrics=all:LOCK_STALL,PORT_RUNNING_0@s2mm0,INSTR_CALL"}));
  CHECK(rig.said == Containing{"PORT_RUNNING_0 is not traced: all of the tile's port selectors are in use"});
  const Unit unit = rig.setup.units.at(0).traced.unit;
  CHECK(rig.unit(unit).traced.slots.at(1).id == event_none);
  rig.device->run();
  rig.read();
  CHECK(rig.cycles_high(unit, "INSTR_CALL") == chain.iterations);

  REQUIRE(rig.configure({"tile_based_aie_tile_metrics=all:functions"}));
  CHECK(rig.said == Containing{"(2,2) memory: no counter is free for the keep-alive event"});
}

TEST_CASE("a unit that is gated or reserved is an error if it is named, and a warning if not") {
  const Chain chain("vek280");
  Rig rig(chain.workload(true));
  const Design bare = bare_design(rig.design.geometry, rig.design.partition);
  CHECK_FALSE(rig.install(plan_of(Purpose::trace, {"tile_based_aie_tile_metrics={20,0}:functions"}, bare)));
  CHECK(rig.said == Containing{"error: (20,3) core and (20,3) memory: cannot be traced: the tile is clock-gated"});
  {
    const DeviceStep step(*rig.device);
    REQUIRE(rig.device->reserve(chain.first_core, ResourceKind::trace_unit));
  }
  CHECK(rig.configure({"tile_based_aie_tile_metrics=all:functions"}));
  CHECK(rig.said == Containing{"warning: (2,4) core: not traced: another program has reserved the trace unit"});
}

TEST_CASE("a unit that was set up at compile time is left alone and read back, unless it is named") {
  const Chain chain("vek280");
  Rig rig(chain.workload(true));
  REQUIRE(rig.configure({"tile_based_aie_tile_metrics=all:functions"}));
  const std::uint32_t routed_label = rig.unit(chain.first_memory).registers[1];
  rig.take_off();
  {
    const DeviceStep step(*rig.device);
    Driver driver(*rig.device, rig.design.geometry);
    const EventTable& core = driver.events(chain.first_core);
    const EventTable& memory = driver.events(chain.first_memory);
    driver.broadcast(chain.first_core, 13, core.id_of("INSTR_EVENT_0"));
    driver.broadcast(chain.first_core, 14, core.id_of("INSTR_EVENT_1"));
    driver.broadcast(chain.first_core, 15, core.id_of("INSTR_CALL"));
    driver.set_trace_slot(chain.first_memory, 1, memory.broadcast(15));
    rig.device->write(chain.first_memory.tile, Offset{0x140D4}, routed_label);
    driver.set_trace_control(chain.first_memory, memory.broadcast(13), memory.broadcast(14), TraceMode::event_time);
  }
  const std::vector<std::uint32_t> before = rig.settings_registers();

  SUBCASE("swept up by all") {
    REQUIRE(rig.configure({"tile_based_aie_tile_metrics=all:all_stalls"}));
    CHECK(rig.said == Containing{"(2,4) memory: set up at compile time"});
    CHECK(rig.unit(chain.first_memory).traced.slots.size() == 2);
  }
  SUBCASE("not selected, but sending to the same buffer") {
    REQUIRE(rig.configure({"tile_based_aie_tile_metrics=all:execution"}));
    CHECK(rig.unit(chain.first_memory).left_alone);
  }
  SUBCASE("named") {
    REQUIRE(rig.configure({"tile_based_aie_tile_metrics={2,1}:all_stalls"}));
    CHECK(rig.unit(chain.first_memory).traced.slots.size() == 6);
  }
  rig.device->run();
  rig.read();
  CHECK(rig.cycles_high(chain.first_memory, "INSTR_CALL") == chain.iterations);
  rig.take_off();
  CHECK((rig.settings_registers() == before));
}

}  // namespace aieutil::testing
