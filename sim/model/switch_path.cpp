#include "sim/model/switch_path.hpp"

namespace aieutil::sim {
namespace {

constexpr unsigned port_selectors = 8;

}  // namespace

void PortTaps::Tap::add(const EventTable& table, unsigned selector) {
  for (const PortState state : {PortState::idle, PortState::running, PortState::stalled, PortState::tlast}) {
    events.at(static_cast<std::size_t>(state)).insert(table.port(state, selector));
    if (state != PortState::tlast) levels.insert(table.port(state, selector));
  }
}

PortTaps::PortTaps(const TileArray& array, std::span<const TilePort> ports) {
  for (const TilePort& port : ports) {
    const SwitchRegisters& registers = array.switch_at(port.tile);
    const std::optional<std::uint8_t> index = registers.index_of(port.port);
    if (!index || !array.has_clock(port.tile) || !array.is_observed()) continue;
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
