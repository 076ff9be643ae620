#include "array/switch_map.hpp"

#include <map>
#include <utility>

namespace aieutil {
namespace {

constexpr unsigned packet_id_count = 32;

PortRole opposite_role(PortRole role) { return role == PortRole::slave ? PortRole::master : PortRole::slave; }

bool routes_packets(std::uint32_t configuration) {
  return SwitchRegisters::enable.is_set(configuration) && SwitchRegisters::packet_mode.is_set(configuration);
}

bool routes_circuit(std::uint32_t configuration) {
  return SwitchRegisters::enable.is_set(configuration) && !SwitchRegisters::packet_mode.is_set(configuration);
}

PacketIds ids_matching(std::uint32_t slot) {
  if (!SwitchRegisters::slot_enable.is_set(slot)) return 0;
  PacketIds ids = 0;
  for (unsigned id = 0; id < packet_id_count; ++id) {
    if (((id ^ SwitchRegisters::slot_id.get(slot)) & SwitchRegisters::slot_mask.get(slot)) == 0) ids |= 1U << id;
  }
  return ids;
}

bool master_takes(std::uint32_t master, std::uint32_t slot) {
  return SwitchRegisters::master_arbiter.get(master) == SwitchRegisters::slot_arbiter.get(slot) &&
         (SwitchRegisters::master_selects.get(master) >> SwitchRegisters::slot_select.get(slot) & 1U) != 0;
}

bool leaves_the_switches(TilePort port) {
  switch (port.port.kind) {
    case PortKind::core:
    case PortKind::dma:
    case PortKind::control:
    case PortKind::trace: return true;
    default: return port.port.kind == PortKind::south && port.tile.row.value == 0;
  }
}

}  // namespace

SwitchMap::SwitchMap(RegisterAccess& registers, Geometry geometry, std::function<bool(Tile)> is_readable)
    : registers_(registers), geometry_(geometry), is_readable_(std::move(is_readable)) {}

const SwitchRegisters& SwitchMap::switch_at(Tile tile) const {
  return switch_of(geometry_.generation, geometry_.kind_of(tile));
}

std::uint32_t SwitchMap::configuration(Tile tile, PortRole role, unsigned index) {
  return registers_.read(tile, switch_at(tile).configuration(role, index));
}

bool SwitchMap::is_enabled(TilePort port) {
  if (!is_readable(port.tile)) return false;
  const std::optional<std::uint8_t> index = switch_at(port.tile).index_of(port.port);
  return index && SwitchRegisters::enable.is_set(configuration(port.tile, port.port.role, *index));
}

PacketIds SwitchMap::ids_between(Tile tile, unsigned slave, unsigned master) {
  const std::uint32_t entry = configuration(tile, PortRole::slave, slave);
  const std::uint32_t exit = configuration(tile, PortRole::master, master);
  if (routes_circuit(entry) && routes_circuit(exit)) {
    return SwitchRegisters::circuit_source.get(exit) == slave ? all_packet_ids : 0;
  }
  if (!routes_packets(entry) || !routes_packets(exit)) return 0;
  // Where slots overlap, the first is taken to win.
  PacketIds unmatched = all_packet_ids;
  PacketIds passing = 0;
  for (unsigned number = 0; number < SwitchRegisters::slots_per_slave; ++number) {
    const std::uint32_t slot = registers_.read(tile, switch_at(tile).slot(slave, number));
    const PacketIds matched = ids_matching(slot) & unmatched;
    if (master_takes(exit, slot)) passing |= matched;
    unmatched &= ~matched;
  }
  return passing;
}

std::vector<SwitchLink> SwitchMap::links_of(TilePort port) {
  std::vector<SwitchLink> links;
  if (!is_enabled(port)) return links;
  const SwitchRegisters& ports = switch_at(port.tile);
  const unsigned own = *ports.index_of(port.port);
  const PortRole role = opposite_role(port.port.role);
  for (unsigned other = 0; other < ports.count(role); ++other) {
    const PacketIds ids =
        role == PortRole::master ? ids_between(port.tile, own, other) : ids_between(port.tile, other, own);
    if (ids != 0) links.push_back({.port = *ports.port_at(role, other), .ids = ids});
  }
  return links;
}

std::optional<TilePort> SwitchMap::beyond(TilePort port) const {
  if (port.port.kind != PortKind::fifo) return far_end(geometry_, port);
  port.port.role = opposite_role(port.port.role);
  return port;
}

bool SwitchMap::drops_header(TilePort port) {
  if (port.port.role != PortRole::master || !is_enabled(port)) return false;
  const std::uint32_t master = configuration(port.tile, PortRole::master, *switch_at(port.tile).index_of(port.port));
  return routes_packets(master) && SwitchRegisters::drop_header.is_set(master);
}

std::vector<RouteEnd> SwitchMap::follow(TilePort first) {
  if (!is_readable(first.tile)) return {{.kind = RouteEnd::Kind::unreadable, .at = first}};
  std::vector<RouteEnd> ends;
  std::map<TilePort, PacketIds> walked;
  std::vector<RouteEnd> open{{.kind = RouteEnd::Kind::broken, .at = first}};
  while (!open.empty()) {
    RouteEnd entry = open.back();
    open.pop_back();
    entry.ids &= ~walked[entry.at];
    if (entry.ids == 0) continue;
    walked[entry.at] |= entry.ids;
    entry.drops_header = entry.drops_header || drops_header(entry.at);

    bool goes_on = false;
    for (const SwitchLink& link : links_of(entry.at)) {
      RouteEnd exit{.at = {entry.at.tile, link.port}, .ids = entry.ids & link.ids};
      if (exit.ids == 0) continue;
      goes_on = true;
      exit.drops_header = entry.drops_header || drops_header(exit.at);
      const std::optional<TilePort> next = beyond(exit.at);
      if (!leaves_the_switches(exit.at)) exit.kind = next ? RouteEnd::Kind::unreadable : RouteEnd::Kind::broken;
      if (next && is_readable(next->tile)) {
        open.push_back(
            {.kind = RouteEnd::Kind::broken, .at = *next, .ids = exit.ids, .drops_header = exit.drops_header});
      } else {
        ends.push_back(exit);
      }
    }
    if (!goes_on) ends.push_back(entry);
  }
  return ends;
}

bool SwitchMap::is_unused(TilePort port) {
  if (!is_readable(port.tile)) return false;
  const SwitchRegisters& ports = switch_at(port.tile);
  const std::optional<std::uint8_t> index = ports.index_of(port.port);
  if (!index || is_enabled(port)) return false;
  if (port.port.role == PortRole::master) return true;
  for (unsigned slot = 0; slot < SwitchRegisters::slots_per_slave; ++slot) {
    if (SwitchRegisters::slot_enable.is_set(registers_.read(port.tile, ports.slot(*index, slot)))) return false;
  }
  for (unsigned master = 0; master < ports.count(PortRole::master); ++master) {
    const std::uint32_t setting = configuration(port.tile, PortRole::master, master);
    if (routes_circuit(setting) && SwitchRegisters::circuit_source.get(setting) == *index) return false;
  }
  return true;
}

std::uint8_t SwitchMap::arbiters_in_use(Tile tile) {
  const SwitchRegisters& ports = switch_at(tile);
  unsigned used = 0;
  for (unsigned master = 0; master < ports.count(PortRole::master); ++master) {
    const std::uint32_t setting = configuration(tile, PortRole::master, master);
    if (routes_packets(setting)) used |= 1U << SwitchRegisters::master_arbiter.get(setting);
  }
  for (unsigned slave = 0; slave < ports.count(PortRole::slave); ++slave) {
    if (!routes_packets(configuration(tile, PortRole::slave, slave))) continue;
    for (unsigned number = 0; number < SwitchRegisters::slots_per_slave; ++number) {
      const std::uint32_t slot = registers_.read(tile, ports.slot(slave, number));
      if (SwitchRegisters::slot_enable.is_set(slot)) used |= 1U << SwitchRegisters::slot_arbiter.get(slot);
    }
  }
  return static_cast<std::uint8_t>(used);
}

}  // namespace aieutil
