#include "driver/driver.hpp"

namespace aieutil {
namespace {

using Switch = SwitchRegisters;
constexpr std::uint32_t enabled_for_packets = Switch::enable.put(1) | Switch::packet_mode.put(1);

}  // namespace

const SwitchRegisters& Driver::stream_switch(Tile tile) const { return switch_of(geometry_.generation, kind_of(tile)); }

std::uint8_t Driver::port_index(Tile tile, SwitchPort port) const {
  const std::optional<std::uint8_t> index = stream_switch(tile).index_of(port);
  require(index.has_value(), "the tile's switch has no such port", Refusal::stream_port);
  return *index;
}

void Driver::write_circuit(Tile tile, SwitchPort slave, SwitchPort master, bool enable) {
  const Switch& ports = stream_switch(tile);
  require(slave.role == PortRole::slave && master.role == PortRole::master &&
              may_connect(geometry_.generation, kind_of(tile), slave, master),
          "the switch has no path between these ports", Refusal::stream_port);
  const std::uint8_t from = port_index(tile, slave);
  const std::uint8_t to = port_index(tile, master);
  registers_.write(tile, ports.configuration(PortRole::master, to),
                   enable ? Switch::enable.put(1) | Switch::circuit_source.put(from) : 0);
  registers_.write(tile, ports.configuration(PortRole::slave, from), Switch::enable.put(enable));
}

void Driver::connect_circuit(Tile tile, SwitchPort slave, SwitchPort master) {
  write_circuit(tile, slave, master, true);
}

void Driver::disconnect_circuit(Tile tile, SwitchPort slave, SwitchPort master) {
  write_circuit(tile, slave, master, false);
}

void Driver::enable_packet_slave(Tile tile, SwitchPort slave) {
  require(slave.role == PortRole::slave, "a slave port is needed");
  registers_.write(tile, stream_switch(tile).configuration(slave.role, port_index(tile, slave)), enabled_for_packets);
}

void Driver::enable_slave_slot(Tile tile, SwitchPort slave, SlaveSlot slot) {
  require(slave.role == PortRole::slave, "a slave port is needed");
  require(slot.id <= 31 && slot.mask <= 31 && slot.select <= 3 && slot.arbiter <= 7,
          "a slot takes an id and a mask up to 31, a select up to 3 and an arbiter up to 7");
  const Switch& ports = stream_switch(tile);
  require(slot.slot < Switch::slots_per_slave, "a slave port has slots 0 to 3", Refusal::stream_port);
  registers_.write(tile, ports.slot(port_index(tile, slave), slot.slot),
                   Switch::slot_enable.put(1) | Switch::slot_id.put(slot.id) | Switch::slot_mask.put(slot.mask) |
                       Switch::slot_select.put(slot.select) | Switch::slot_arbiter.put(slot.arbiter));
}

void Driver::enable_packet_master(Tile tile, SwitchPort master, PacketMaster setting) {
  require(master.role == PortRole::master, "a master port is needed");
  require(setting.arbiter <= 7 && setting.selects <= 15, "a master takes an arbiter up to 7 and four select bits");
  registers_.write(tile, stream_switch(tile).configuration(master.role, port_index(tile, master)),
                   enabled_for_packets | Switch::master_arbiter.put(setting.arbiter) |
                       Switch::master_selects.put(setting.selects) | Switch::drop_header.put(setting.drop_header));
}

}  // namespace aieutil
