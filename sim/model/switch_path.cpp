#include "sim/model/switch_path.hpp"

#include <set>

namespace aieutil::sim {
namespace {

using Switch = SwitchRegisters;
constexpr unsigned port_selectors = 8;

/// The first slot of a slave that matches the packet.
std::optional<std::uint32_t> matching_slot(const TileArray& array, Tile tile, unsigned slave, unsigned packet_id) {
  for (unsigned number = 0; number < Switch::slots_per_slave; ++number) {
    const std::uint32_t slot = array.read(tile, array.switch_at(tile).slot(slave, number));
    const std::uint32_t differing = (packet_id ^ Switch::slot_id.get(slot)) & Switch::slot_mask.get(slot);
    if (Switch::slot_enable.is_set(slot) && differing == 0) return slot;
  }
  return std::nullopt;
}

bool takes_packet(std::uint32_t master, std::uint32_t slot) {
  return Switch::master_arbiter.get(master) == Switch::slot_arbiter.get(slot) &&
         (Switch::master_selects.get(master) >> Switch::slot_select.get(slot) & 1) != 0;
}

std::vector<SwitchPort> masters_fed_by(const TileArray& array, TilePort slave, std::optional<unsigned> packet_id) {
  const Switch& ports = array.switch_at(slave.tile);
  const std::optional<std::uint8_t> index = ports.index_of(slave.port);
  if (!index || !array.has_clock(slave.tile)) return {};
  const std::uint32_t setting = array.read(slave.tile, ports.configuration(PortRole::slave, *index));
  const bool packets = Switch::packet_mode.is_set(setting);
  const auto slot = packets && packet_id ? matching_slot(array, slave.tile, *index, *packet_id) : std::nullopt;
  if (!Switch::enable.is_set(setting) || (packets && !slot)) return {};

  std::vector<SwitchPort> masters;
  for (unsigned master = 0, count = ports.count(PortRole::master); master < count; ++master) {
    const std::uint32_t word = array.read(slave.tile, ports.configuration(PortRole::master, master));
    if (!Switch::enable.is_set(word) || Switch::packet_mode.is_set(word) != packets) continue;
    if (packets ? !takes_packet(word, *slot) : Switch::circuit_source.get(word) != *index) continue;
    const SwitchPort port = *ports.port_at(PortRole::master, master);
    if (may_connect(array.generation(), array.geometry().kind_of(slave.tile), slave.port, port))
      masters.push_back(port);
  }
  return masters;
}

}  // namespace

SwitchPath follow_switches(const TileArray& array, TilePort start, std::optional<unsigned> packet_id) {
  SwitchPath path;
  std::set<TilePort> passed;
  std::vector<TilePort> slaves{start};
  while (!slaves.empty()) {
    const TilePort slave = slaves.back();
    slaves.pop_back();
    path.ports.push_back(slave);
    const bool loops = !passed.insert(slave).second;
    const std::vector<SwitchPort> masters = loops ? std::vector<SwitchPort>{} : masters_fed_by(array, slave, packet_id);
    path.is_broken |= masters.empty();
    for (const SwitchPort port : masters) {
      const TilePort master{slave.tile, port};
      path.ports.push_back(master);
      if (port.kind == PortKind::fifo) {
        slaves.push_back({slave.tile, slave_port(PortKind::fifo, port.number)});
      } else if (const std::optional<TilePort> next = far_end(array.geometry(), master)) {
        slaves.push_back(*next);
      } else {
        path.exits.push_back(master);
      }
    }
  }
  return path;
}

void PortTaps::Tap::add(const EventTable& table, unsigned selector) {
  for (const PortState state : {PortState::idle, PortState::running, PortState::stalled, PortState::tlast}) {
    events.at(static_cast<std::size_t>(state)).insert(table.port(state, selector));
    if (state != PortState::tlast) levels.insert(table.port(state, selector));
  }
}

PortTaps::PortTaps(const TileArray& array, std::span<const TilePort> ports) {
  for (const TilePort& port : ports) {
    const Switch& registers = array.switch_at(port.tile);
    const std::optional<std::uint8_t> index = registers.index_of(port.port);
    if (!index || !array.has_clock(port.tile)) continue;
    const Unit unit = array.switch_unit(port.tile);
    Tap tap{.unit = array.index_of(unit)};
    for (unsigned selector = 0; selector < port_selectors; ++selector) {
      if (array.read(port.tile, registers.selected_index(selector)) != *index) continue;
      const bool master = array.read(port.tile, registers.selected_is_master(selector)) != 0;
      if (master == (port.port.role == PortRole::master)) tap.add(events_of(array.generation(), unit.module), selector);
    }
    if (tap.levels.any()) taps_.push_back(tap);
  }
}

void PortTaps::show(EventNetwork& network, PortState state) const {
  for (const Tap& tap : taps_) network.set_levels(tap.unit, tap.levels, tap.events[static_cast<std::size_t>(state)]);
}

void PortTaps::raise_tlast(EventNetwork& network) const {
  for (const Tap& tap : taps_) network.pulse(tap.unit, tap.events[static_cast<std::size_t>(PortState::tlast)]);
}

void PortTaps::show_all_idle(const TileArray& array, EventNetwork& network) {
  PortTaps all;
  for (const Tile tile : array.running_tiles()) {
    const Unit unit = array.switch_unit(tile);
    Tap& tap = all.taps_.emplace_back(Tap{.unit = array.index_of(unit)});
    for (unsigned selector = 0; selector < port_selectors; ++selector) {
      tap.add(events_of(array.generation(), unit.module), selector);
    }
  }
  all.show(network, PortState::idle);
}

}  // namespace aieutil::sim
