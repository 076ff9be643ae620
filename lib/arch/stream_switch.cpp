#include "arch/stream_switch.hpp"

#include <fmt/core.h>

#include <numeric>

namespace aieutil {
namespace {

// By `TileKind`. The counts are those of CORE, DMA, CTRL, FIFO, SOUTH, WEST, NORTH, EAST and TRACE.
constexpr std::array<SwitchRegisters, 3> aie_switches{{
    {.base = 0x3F000, .slaves = {2, 2, 1, 2, 6, 4, 4, 4, 2}, .masters = {2, 2, 1, 2, 4, 4, 6, 4, 0}},
    {},
    {.base = 0x3F000, .slaves = {0, 0, 1, 2, 8, 4, 4, 4, 1}, .masters = {0, 0, 1, 2, 6, 4, 6, 4, 0}},
}};
constexpr std::array<SwitchRegisters, 3> later_switches{{
    {.base = 0x3F000, .slaves = {1, 2, 1, 1, 6, 4, 4, 4, 2}, .masters = {1, 2, 1, 1, 4, 4, 6, 4, 0}},
    {.base = 0xB0000, .slaves = {0, 6, 1, 0, 6, 0, 4, 0, 1}, .masters = {0, 6, 1, 0, 4, 0, 6, 0, 0}},
    {.base = 0x3F000, .slaves = {0, 0, 1, 1, 8, 4, 4, 4, 1}, .masters = {0, 0, 1, 1, 6, 4, 6, 4, 0}},
}};

bool trace_may_reach(TileKind kind, SwitchPort master) {
  switch (master.kind) {
    case PortKind::south:
    case PortKind::fifo: return true;
    case PortKind::dma: return master.number == (kind == TileKind::memory ? 5 : 0);
    case PortKind::west:
    case PortKind::east: return kind == TileKind::interface && master.number == 0;
    default: return false;
  }
}

}  // namespace

std::string to_string(SwitchPort port) {
  return fmt::format("{} {} {}", name_of(port.role), name_of(port.kind), port.number);
}

unsigned SwitchRegisters::count(PortRole role) const {
  const PortCounts& counts = role == PortRole::slave ? slaves : masters;
  return std::accumulate(counts.begin(), counts.end(), 0U);
}

std::optional<std::uint8_t> SwitchRegisters::index_of(SwitchPort port) const {
  const PortCounts& counts = port.role == PortRole::slave ? slaves : masters;
  const auto kind = static_cast<std::size_t>(port.kind);
  if (kind >= counts.size() || port.number >= counts[kind]) return std::nullopt;
  return static_cast<std::uint8_t>(std::accumulate(counts.begin(), counts.begin() + kind, unsigned{port.number}));
}

std::optional<SwitchPort> SwitchRegisters::port_at(PortRole role, unsigned index) const {
  for (std::size_t position = 0; position < slaves.size(); ++position) {
    const auto kind = static_cast<PortKind>(position);
    if (index < count(role, kind))
      return SwitchPort{.role = role, .kind = kind, .number = static_cast<std::uint8_t>(index)};
    index -= count(role, kind);
  }
  return std::nullopt;
}

const SwitchRegisters& switch_of(Generation generation, TileKind kind) {
  // An AIE2PS interface tile has one more port each way, after all others, for its microcontroller. We leave it alone.
  return by_generation(generation, aie_switches, later_switches, later_switches, later_switches)
      .at(static_cast<std::size_t>(kind));
}

bool may_connect(Generation generation, TileKind kind, SwitchPort slave, SwitchPort master) {
  if (traits_of(generation).switch_is_crossbar) return true;
  const bool same_number = slave.number == master.number;
  switch (slave.kind) {
    case PortKind::trace: return trace_may_reach(kind, master);
    case PortKind::core: return master.kind != PortKind::core;
    case PortKind::dma: return master.kind != PortKind::dma || same_number;
    case PortKind::control:
      if (master.kind == PortKind::dma) return kind == TileKind::memory && master.number == 5;
      return master.kind != PortKind::control;
    case PortKind::fifo: return true;
    default: break;
  }
  if (kind == TileKind::memory)
    return same_number || (master.kind != PortKind::south && master.kind != PortKind::north);
  return master.kind != slave.kind || same_number || (kind == TileKind::interface && slave.kind == PortKind::south);
}

std::optional<TilePort> far_end(const Geometry& geometry, TilePort near) {
  unsigned column = near.tile.column.value;
  unsigned row = near.tile.row.value;
  SwitchPort port{.role = near.port.role == PortRole::slave ? PortRole::master : PortRole::slave,
                  .number = near.port.number};
  switch (near.port.kind) {
    case PortKind::south: --row, port.kind = PortKind::north; break;
    case PortKind::north: ++row, port.kind = PortKind::south; break;
    case PortKind::west: --column, port.kind = PortKind::east; break;
    case PortKind::east: ++column, port.kind = PortKind::west; break;
    default: return std::nullopt;
  }
  if (column >= geometry.columns || row >= geometry.rows) return std::nullopt;
  const Tile tile = tile_at(column, row);
  if (!switch_of(geometry.generation, geometry.kind_of(tile)).index_of(port)) return std::nullopt;
  return TilePort{.tile = tile, .port = port};
}

}  // namespace aieutil
