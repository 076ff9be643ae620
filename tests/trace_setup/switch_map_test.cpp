#include "array/switch_map.hpp"

#include "driver/driver.hpp"
#include "measure/staging/staging.hpp"
#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

/// An array with no routes, in which column 9 cannot be read.
struct BareSwitches {
  Geometry geometry = find_board("vek280")->geometry;
  Staging registers{geometry};
  Driver driver{registers, geometry};
  SwitchMap map{registers, geometry, [](Tile tile) { return tile.column.value != 9; }};

  void route_packets(Tile tile, SwitchPort slave, SlaveSlot slot, SwitchPort master) {
    driver.enable_packet_slave(tile, slave);
    driver.enable_slave_slot(tile, slave, slot);
    driver.enable_packet_master(tile, master,
                                {.arbiter = slot.arbiter, .selects = static_cast<std::uint8_t>(1U << slot.select)});
  }
};

}  // namespace

TEST_CASE_FIXTURE(BareSwitches, "a circuit is followed to each of its ends, and back to its source") {
  const TilePort source{tile_at(10, 3), slave_port(PortKind::dma, 0)};
  const TilePort own_core{tile_at(10, 3), master_port(PortKind::core, 0)};
  const TilePort neighbour{tile_at(11, 3), master_port(PortKind::dma, 1)};
  driver.connect_circuit(source.tile, source.port, own_core.port);
  driver.connect_circuit(source.tile, source.port, master_port(PortKind::east, 2));
  driver.connect_circuit(neighbour.tile, slave_port(PortKind::west, 2), neighbour.port);

  const std::vector<RouteEnd> ends = map.downstream(source);
  REQUIRE(ends.size() == 2);
  CHECK(ends[0].at == own_core);
  CHECK(ends[1].at == neighbour);
  CHECK(ends[1].kind == RouteEnd::Kind::endpoint);
  REQUIRE(map.upstream(neighbour).size() == 1);
  CHECK(map.upstream(neighbour)[0].at == source);
}

TEST_CASE_FIXTURE(BareSwitches, "a packet route passes the ids that every slot on the way matches") {
  const TilePort source{tile_at(10, 4), slave_port(PortKind::trace, 0)};
  route_packets(source.tile, source.port, {.id = 4, .mask = 0x1C, .arbiter = 1}, master_port(PortKind::south, 1));
  route_packets(tile_at(10, 3), slave_port(PortKind::north, 1), {.id = 1, .mask = 1, .select = 2, .arbiter = 3},
                master_port(PortKind::dma, 0));

  const std::vector<RouteEnd> ends = map.downstream(source);
  REQUIRE(ends.size() == 1);
  CHECK(ends[0].ids == (1U << 5 | 1U << 7));
  CHECK_FALSE(ends[0].drops_header);
  CHECK(map.arbiters_in_use(tile_at(10, 3)) == 1U << 3);
}

TEST_CASE_FIXTURE(BareSwitches, "a route says where it breaks off or enters a tile that cannot be read") {
  const TilePort source{tile_at(10, 3), slave_port(PortKind::dma, 0)};
  driver.connect_circuit(source.tile, source.port, master_port(PortKind::west, 0));
  driver.connect_circuit(source.tile, source.port, master_port(PortKind::north, 5));

  const std::vector<RouteEnd> ends = map.downstream(source);
  REQUIRE(ends.size() == 2);
  CHECK(ends[0].kind == RouteEnd::Kind::unreadable);
  CHECK(ends[1].kind == RouteEnd::Kind::broken);
  CHECK(ends[1].at == TilePort{tile_at(10, 4), slave_port(PortKind::south, 5)});
}

TEST_CASE_FIXTURE(BareSwitches, "a route that runs in a circle has no end") {
  driver.connect_circuit(tile_at(10, 3), slave_port(PortKind::east, 0), master_port(PortKind::east, 0));
  driver.connect_circuit(tile_at(11, 3), slave_port(PortKind::west, 0), master_port(PortKind::west, 0));
  CHECK(map.downstream({tile_at(10, 3), slave_port(PortKind::east, 0)}).empty());
}

TEST_CASE_FIXTURE(BareSwitches, "the first rule that matches a packet wins, and bare words pass no packet route") {
  const TilePort source{tile_at(10, 3), slave_port(PortKind::dma, 0)};
  route_packets(source.tile, source.port, {.id = 2, .mask = 31, .arbiter = 1}, master_port(PortKind::core, 0));
  route_packets(source.tile, source.port, {.slot = 1, .mask = 0x1C, .arbiter = 2}, master_port(PortKind::dma, 0));

  const std::vector<SwitchFlow> flows = map.flows();
  REQUIRE(flows.size() == 2);
  CHECK((flows[0].source == source && flows[0].end.by_packet));
  CHECK(flows[0].end.ids == 0b0100);
  CHECK(flows[1].end.ids == 0b1011);
  CHECK(map.path_of(source, 3).ports == std::vector<TilePort>{source, {source.tile, master_port(PortKind::dma, 0)}});
  CHECK_FALSE(map.path_of(source, 3).is_broken);
  CHECK(map.path_of(source, 4).is_broken);
  CHECK(map.path_of(source, std::nullopt).is_broken);
}

TEST_CASE_FIXTURE(BareSwitches, "registers cannot connect ports that the switch has no path between") {
  const Tile tile = tile_at(10, 3);
  const SwitchRegisters& ports = switch_of(geometry.generation, TileKind::core);
  const TilePort source{tile, slave_port(PortKind::dma, 0)};
  const unsigned index = *ports.index_of(source.port);
  registers.write(tile, ports.configuration(PortRole::slave, index), 1U << 31);
  registers.write(tile, ports.configuration(PortRole::master, *ports.index_of(master_port(PortKind::dma, 1))),
                  1U << 31 | index);
  CHECK(map.downstream(source).at(0).kind == RouteEnd::Kind::broken);
}

TEST_CASE_FIXTURE(BareSwitches, "half a connection keeps a port from being unused") {
  const Tile tile = tile_at(10, 3);
  CHECK(map.is_unused({tile, slave_port(PortKind::north, 0)}));
  driver.enable_slave_slot(tile, slave_port(PortKind::north, 0), {.slot = 3});
  CHECK_FALSE(map.is_unused({tile, slave_port(PortKind::north, 0)}));
  CHECK_FALSE(map.is_unused({tile, slave_port(PortKind::north, 4)}));
  CHECK_FALSE(map.is_unused({tile_at(9, 3), slave_port(PortKind::north, 0)}));
}

}  // namespace aieutil::testing
