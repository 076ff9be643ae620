#include "array/switch_map.hpp"

#include <map>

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

std::optional<TilePort> port_beyond(const Geometry& geometry, TilePort port) {
  if (port.port.kind != PortKind::fifo) return far_end(geometry, port);
  port.port.role = opposite_role(port.port.role);
  return port;
}

const SwitchRegisters& SwitchMap::switch_at(Tile tile) const {
  return switch_of(geometry_.generation, geometry_.kind_of(tile));
}

std::uint32_t SwitchMap::configuration(Tile tile, PortRole role, unsigned index) {
  return read_(tile, switch_at(tile).configuration(role, index));
}

bool SwitchMap::is_enabled(TilePort port) {
  if (!is_readable(port.tile)) return false;
  const std::optional<std::uint8_t> index = switch_at(port.tile).index_of(port.port);
  return index && SwitchRegisters::enable.is_set(configuration(port.tile, port.port.role, *index));
}

PacketIds SwitchMap::ids_between(Tile tile, unsigned slave, std::uint32_t entry, std::uint32_t exit) {
  if (routes_circuit(entry) && routes_circuit(exit)) {
    return SwitchRegisters::circuit_source.get(exit) == slave ? all_packet_ids : 0;
  }
  if (!routes_packets(entry) || !routes_packets(exit)) return 0;
  // Where slots overlap, the first is taken to win.
  PacketIds unmatched = all_packet_ids;
  PacketIds passing = 0;
  for (unsigned number = 0; number < SwitchRegisters::slots_per_slave; ++number) {
    const std::uint32_t slot = read_(tile, switch_at(tile).slot(slave, number));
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
  const std::uint32_t own_setting = configuration(port.tile, port.port.role, own);
  const PortRole role = opposite_role(port.port.role);
  const bool onward = role == PortRole::master;
  for (unsigned other = 0, count = ports.count(role); other < count; ++other) {
    const std::uint32_t setting = configuration(port.tile, role, other);
    const std::uint32_t exit = onward ? setting : own_setting;
    const PacketIds ids = ids_between(port.tile, onward ? own : other, onward ? own_setting : setting, exit);
    if (ids == 0) continue;
    const SwitchPort far = *ports.port_at(role, other);
    if (!may_connect(geometry_.generation, geometry_.kind_of(port.tile), onward ? port.port : far,
                     onward ? far : port.port)) {
      continue;
    }
    links.push_back({.port = far,
                     .ids = ids,
                     .by_packet = routes_packets(exit),
                     .drops_header = routes_packets(exit) && SwitchRegisters::drop_header.is_set(exit)});
  }
  return links;
}

std::optional<std::uint32_t> SwitchMap::slot_for(TilePort slave, unsigned packet_id) {
  const unsigned index = *switch_at(slave.tile).index_of(slave.port);
  if (!routes_packets(configuration(slave.tile, PortRole::slave, index))) return std::nullopt;
  for (unsigned number = 0; number < SwitchRegisters::slots_per_slave; ++number) {
    const std::uint32_t slot = read_(slave.tile, switch_at(slave.tile).slot(index, number));
    if (bit(packet_id).is_set(ids_matching(slot))) return slot;
  }
  return std::nullopt;
}

SwitchPath SwitchMap::follow(TilePort first, PacketIds ids, bool as_packets) {
  if (!is_readable(first.tile)) return {{first}, {{.kind = RouteEnd::Kind::unreadable, .at = first}}, true};
  SwitchPath path;
  std::map<TilePort, PacketIds> walked;
  std::vector<RouteEnd> open{{.kind = RouteEnd::Kind::broken, .at = first, .ids = ids}};
  while (!open.empty()) {
    RouteEnd entry = open.back();
    open.pop_back();
    PacketIds& seen = walked[entry.at];
    path.is_broken |= (entry.ids & seen) != 0;
    entry.ids &= ~seen;
    if (entry.ids == 0) continue;
    seen |= entry.ids;
    path.ports.push_back(entry.at);

    bool goes_on = false;
    for (const SwitchLink& link : links_of(entry.at)) {
      RouteEnd exit{.at = {entry.at.tile, link.port},
                    .ids = entry.ids & link.ids,
                    .by_packet = entry.by_packet || link.by_packet,
                    .drops_header = entry.drops_header || link.drops_header};
      if (exit.ids == 0 || (link.by_packet && !as_packets)) continue;
      goes_on = true;
      path.ports.push_back(exit.at);
      const std::optional<TilePort> next = port_beyond(geometry_, exit.at);
      if (next && is_readable(next->tile)) {
        exit.kind = RouteEnd::Kind::broken;
        exit.at = *next;
        open.push_back(exit);
        continue;
      }
      if (!leaves_the_switches(exit.at)) exit.kind = next ? RouteEnd::Kind::unreadable : RouteEnd::Kind::broken;
      path.ends.push_back(exit);
    }
    if (!goes_on) path.ends.push_back(entry);
  }
  for (const RouteEnd& end : path.ends) path.is_broken |= end.kind != RouteEnd::Kind::endpoint;
  return path;
}

std::vector<SwitchFlow> SwitchMap::flows() {
  std::vector<SwitchFlow> found;
  for (const Tile tile : geometry_.tiles()) {
    for (unsigned slave = 0; is_readable(tile) && slave < switch_at(tile).count(PortRole::slave); ++slave) {
      const TilePort source{tile, *switch_at(tile).port_at(PortRole::slave, slave)};
      if (!leaves_the_switches(source) || !is_enabled(source)) continue;
      for (const RouteEnd& end : downstream(source)) found.push_back({source, end});
    }
  }
  return found;
}

bool SwitchMap::is_unused(TilePort port) {
  if (!is_readable(port.tile)) return false;
  const SwitchRegisters& ports = switch_at(port.tile);
  const std::optional<std::uint8_t> index = ports.index_of(port.port);
  if (!index || is_enabled(port)) return false;
  if (port.port.role == PortRole::master) return true;
  for (unsigned slot = 0; slot < SwitchRegisters::slots_per_slave; ++slot) {
    if (SwitchRegisters::slot_enable.is_set(read_(port.tile, ports.slot(*index, slot)))) return false;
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
      const std::uint32_t slot = read_(tile, ports.slot(slave, number));
      if (SwitchRegisters::slot_enable.is_set(slot)) used |= 1U << SwitchRegisters::slot_arbiter.get(slot);
    }
  }
  return static_cast<std::uint8_t>(used);
}

}  // namespace aieutil
