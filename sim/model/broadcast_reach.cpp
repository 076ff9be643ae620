#include "arch/module_registers.hpp"
#include "sim/model/event_network.hpp"

namespace aieutil::sim {
namespace {

constexpr unsigned side_bit(Side side) { return 1U << static_cast<unsigned>(side); }
constexpr unsigned sideways = side_bit(Side::west) | side_bit(Side::east);
constexpr unsigned every_way = sideways | side_bit(Side::south) | side_bit(Side::north);

/// A signal at a switch, and the sides by which it may leave. There are two values of `x` to a column.
struct Arrival {
  unsigned x = 0;
  unsigned row = 0;
  unsigned exits = 0;
};

Arrival onward(Arrival from, Side side) {
  switch (side) {
    case Side::south: return {from.x, from.row - 1, sideways | side_bit(side)};
    case Side::north: return {from.x, from.row + 1, sideways | side_bit(side)};
    case Side::west: return {from.x - 1, from.row, side_bit(side)};
    case Side::east: break;
  }
  return {from.x + 1, from.row, side_bit(side)};
}

}  // namespace

std::vector<UnitIndex> broadcast_reach(const TileArray& array, Unit origin, unsigned channel) {
  const Geometry& geometry = array.geometry();
  const auto is_east = [&](Unit unit) {
    return tile_kind_of(unit.module) == TileKind::core &&
           (unit.module == Module::memory) == geometry.memory_is_east(unit.tile);
  };
  std::vector<UnitIndex> reached;
  std::vector<std::uint8_t> taken_exits(2 * array.tile_count());
  std::vector<Arrival> arrivals{{2U * origin.tile.column.value + is_east(origin), origin.tile.row.value, every_way}};
  while (!arrivals.empty()) {
    Arrival at = arrivals.back();
    arrivals.pop_back();
    if (at.x >= 2U * geometry.columns || at.row >= geometry.rows) continue;
    const Tile tile = tile_at(at.x / 2, at.row);
    if (!array.has_clock(tile)) continue;

    const bool east = at.x % 2 == 1;
    const Unit unit = is_east(array.dma_unit(tile)) == east ? array.dma_unit(tile) : array.switch_unit(tile);
    const BroadcastSwitch which = is_east(unit) == east ? BroadcastSwitch::a : BroadcastSwitch::b;
    const ModuleRegisters& layout = registers_of(geometry.generation, unit.module);
    std::uint8_t& taken = taken_exits[at.x * geometry.rows + at.row];
    if (which == BroadcastSwitch::a && taken == 0) {
      reached.push_back(array.index_of(unit));
      const EventId incoming = events_of(geometry.generation, unit.module).broadcast(channel);
      if (array.read(tile, layout.broadcast(channel)) == incoming.value) at.exits = every_way;
    }
    for (const Side side : all_sides) {
      if ((at.exits & ~taken & side_bit(side)) == 0) continue;
      const std::uint32_t blocked = array.read(tile, layout.broadcast_block(which, side, BlockRegister::value));
      if ((blocked >> channel & 1) == 0) arrivals.push_back(onward(at, side));
    }
    taken = static_cast<std::uint8_t>(taken | at.exits);
  }
  return reached;
}

}  // namespace aieutil::sim
