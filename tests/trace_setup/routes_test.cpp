#include "array/switch_map.hpp"
#include "driver/driver.hpp"
#include "measure/configure/configure.hpp"
#include "rig.hpp"

namespace aieutil::testing {
namespace {

const Rig::Settings trace_functions{"tile_based_aie_tile_metrics=all:functions"};

/// Gives the first core a packet route straight down column 2 of a VEK280, as a compiler might.
void compile_route_down(Rig& rig, std::uint8_t id, SwitchPort exit, bool drop_header = false) {
  const DeviceStep step(*rig.device);
  Driver driver(*rig.device, rig.design.geometry);
  SwitchPort slave = trace_port_of(Module::core);
  for (unsigned row = 5; row-- > 0; slave = slave_port(PortKind::north, 3)) {
    driver.enable_packet_slave(tile_at(2, row), slave);
    driver.enable_slave_slot(tile_at(2, row), slave, {.id = id, .mask = 31, .arbiter = 5});
    driver.enable_packet_master(tile_at(2, row), row == 0 ? exit : master_port(PortKind::south, 3),
                                {.arbiter = 5, .selects = 1, .drop_header = drop_header && row == 0});
  }
  driver.connect_interface_dma(tile_at(2, 0), {.number = 1});
}

}  // namespace

TEST_CASE("without a compiled route or leave to lay one, nothing is written and the error names --route") {
  Rig rig(Chain("vek280").workload(false));
  const std::vector<std::uint32_t> before = rig.settings_registers();
  CHECK_FALSE(rig.configure(trace_functions, {.may_route = false}));
  CHECK(rig.said == Containing{"(2,4) core, (2,4) memory, (3,5) core and 1 more unit: the design has no trace route"});
  CHECK(rig.said == Containing{"--route"});
  CHECK((rig.settings_registers() == before));
}

TEST_CASE("a compiled route is followed to its end") {
  const Chain chain("vek280");
  Rig rig(chain.workload(false));
  const Rig::Settings one_core{"tile_based_aie_tile_metrics={2,1}:execution"};
  SUBCASE("the unit is given the packet id that the route matches") {
    compile_route_down(rig, 21, master_port(PortKind::south, 3));
    REQUIRE(rig.configure(one_core, {.may_route = false}));
    rig.device->run();
    CHECK(rig.read().contains(chain.first_core));
    CHECK(rig.setup.streams.at(0).sink.channel.number == 1);
  }
  SUBCASE("one that ends in a PL without movers says so") {
    compile_route_down(rig, 0, master_port(PortKind::south, 0));
    CHECK_FALSE(rig.configure(one_core));
    CHECK(rig.said == Containing{"ends in the PL, below column 2, but the loaded xclbin lists no trace mover"});
  }
  SUBCASE("one that breaks off says where") {
    compile_route_down(rig, 0, master_port(PortKind::west, 3));
    CHECK_FALSE(rig.configure(one_core));
    CHECK(rig.said == Containing{"breaks off at slave EAST 3 of (1,0)"});
  }
  SUBCASE("one that drops the headers is of no use") {
    compile_route_down(rig, 0, master_port(PortKind::south, 3), true);
    CHECK_FALSE(rig.configure(one_core));
    CHECK(rig.said == Containing{"drops the packet headers"});
  }
  SUBCASE("a channel that another program is capturing on is not taken from it") {
    compile_route_down(rig, 0, master_port(PortKind::south, 3));
    const DeviceStep step(*rig.device);
    rig.device->write_descriptor(tile_at(2, 0), 4, {.words = 1024}, rig.device->create_buffer(8192));
    Driver(*rig.device, rig.design.geometry).queue_descriptor(tile_at(2, 0), {.number = 1}, 4);
    CHECK_FALSE(rig.configure(one_core));
    CHECK(rig.said == Containing{"S2MM 1 of (2,0), but another program has a transfer running"});
  }
}

TEST_CASE("routes go round a design that uses both channels of its column and every port down it [case 17]") {
  WorkloadBuilder busy("npu2", 4);
  for (unsigned index = 0; index < 4; ++index) {
    const std::string kernel = "k" + std::to_string(index);
    const std::string port = "out" + std::to_string(index);
    busy.kernel(kernel, tile_at(1, 2 + index), 300).gmio(port, 1 + index / 2).edge(kernel, port, 64);
  }
  CHECK_FALSE(Rig(busy).configure(trace_functions));  // The columns on both sides are clock-gated.
  busy.kernel("beside", tile_at(2, 5), 300);
  const Cycles untraced = busy.load()->run().cycles;
  Rig rig(busy);
  const std::vector<std::uint32_t> before = rig.settings_registers();
  REQUIRE_MESSAGE(rig.configure(trace_functions), rig.said);
  for (const trace_setup::TraceStream& stream : rig.setup.streams) {
    CHECK((stream.sink.tile.column.value != 1 && stream.sink.tile.column.value != 2));
  }
  CHECK(rig.device->run().cycles == untraced);
  rig.read();
  for (unsigned row = 2; row < 6; ++row) CHECK(rig.cycles_high({tile_at(1, row), Module::memory}, "INSTR_CALL") == 4);
  rig.take_off();
  CHECK((rig.settings_registers() == before));
}

TEST_CASE("when the design has every channel, counters are offered instead [case 17]") {
  WorkloadBuilder full("npu1", 1);
  for (unsigned index = 0; index < 8; ++index) {
    const std::string kernel = "k" + std::to_string(index);
    const std::string port = "out" + std::to_string(index);
    full.kernel(kernel, tile_at(1 + index / 2, 2 + index % 2), 10).gmio(port, 1 + index / 2).edge(kernel, port, 4);
  }
  Rig rig(full);
  const std::vector<std::uint32_t> before = rig.settings_registers();
  CHECK_FALSE(rig.configure(trace_functions));
  CHECK(rig.said == Containing{"leaves no S2MM channel of an interface DMA free; 'configure profile'"});
  CHECK((rig.settings_registers() == before));
}

TEST_CASE("a laid route keeps off the descriptors of the design's channels") {
  const Chain chain("vek280");
  Rig rig(chain.workload(false));
  const DeviceStep step(*rig.device);
  Driver driver(*rig.device, rig.design.geometry);
  std::map<std::pair<Tile, unsigned>, Descriptor> before;
  for (const Tile tile : {chain.input.tile, chain.output.tile}) {
    for (unsigned index = 0; index < 16; ++index) before[{tile, index}] = driver.read_descriptor(tile, index);
  }
  REQUIRE(rig.configure(trace_everything(rig.design.geometry)));
  for (const auto& [place, descriptor] : before) {
    if (descriptor.valid) CHECK(driver.read_descriptor(place.first, place.second) == descriptor);
  }
  rig.take_off();
  for (const auto& [place, descriptor] : before) {
    CHECK(driver.read_descriptor(place.first, place.second).valid == descriptor.valid);
  }
}

TEST_CASE("all 800 units of a full VCK190 get a route, spread over its channels") {
  Rig rig(load_bundled("vck190-full"));
  REQUIRE_MESSAGE(rig.configure(trace_functions), rig.said);
  rig.device->run_exactly(Cycles{100});
  CHECK(rig.read().size() == 800);
  CHECK(rig.setup.streams.size() > 8);
}

TEST_CASE("without a device, a Versal design that has no trace channel may have its routes end in the PL") {
  const Rig rig(Chain("vck190").workload(false));
  Diagnostics diagnostics;
  static_cast<void>(configure::rehearse(plan_of(Purpose::trace, trace_functions, rig.design), rig.design, {}, nullptr,
                                        {}, diagnostics));
  CHECK(lines_of(diagnostics) == Containing{"A board will use the trace movers in the PL if"});
}

TEST_CASE("without a device the units and the design's trace channels are still planned, with a note") {
  for (const bool compiled : {true, false}) {
    const Rig rig(Chain("npu2").workload(compiled));
    Staging staging(rig.design.geometry);
    Diagnostics diagnostics;
    const trace_setup::TraceSetup setup = trace_setup::set_up(
        *plan_of(Purpose::trace, trace_functions, rig.design).trace, rig.design, {}, staging, diagnostics);
    CHECK_FALSE(diagnostics.has_errors());
    CHECK(lines_of(diagnostics) ==
          Containing{"note: without a device or the design's binary, trace routes cannot be checked"});
    CHECK(setup.units.size() == 4);
    CHECK(staging.finish().descriptors.size() == rig.design.trace_channels.size());
    CHECK(setup.streams.empty() != compiled);
  }
}

}  // namespace aieutil::testing
