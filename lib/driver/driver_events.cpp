#include "driver/driver.hpp"

namespace aieutil {
namespace {

constexpr unsigned port_selector_count = 8;

}  // namespace

void Driver::generate(Unit unit, EventId event) {
  registers_.write(unit.tile, layout(unit).event_generate(), checked(unit, event));
}

void Driver::set_group_members(Unit unit, EventId group, std::uint32_t members) {
  const std::optional<std::uint8_t> index = events(unit).group_index(group);
  require(index && has_event(unit, group), "the module has no such group event");
  registers_.write(unit.tile, layout(unit).group_enable(*index), members & events(unit).group_members(group));
}

void Driver::broadcast(Unit unit, unsigned channel, EventId event) {
  const ModuleRegisters& module = layout(unit);
  require(channel < broadcast_channels, "broadcast channels run from 0 to 15");
  registers_.write(unit.tile, module.broadcast(channel), checked(unit, event));
}

void Driver::write_blocks(Unit unit, BroadcastSwitch which, unsigned channel, std::span<const Side> sides,
                          BlockRegister kind) {
  const ModuleRegisters& module = layout(unit);
  require(channel < broadcast_channels, "broadcast channels run from 0 to 15");
  require(static_cast<unsigned>(which) < module.broadcast_switches, "the module has no such broadcast switch");
  for (const Side side : sides) registers_.write(unit.tile, module.broadcast_block(which, side, kind), 1U << channel);
}

void Driver::block_broadcast(Unit unit, BroadcastSwitch which, unsigned channel, std::span<const Side> sides) {
  write_blocks(unit, which, channel, sides, BlockRegister::set);
}

void Driver::unblock_broadcast(Unit unit, BroadcastSwitch which, unsigned channel, std::span<const Side> sides) {
  write_blocks(unit, which, channel, sides, BlockRegister::clear);
}

void Driver::set_combo(Unit unit, unsigned combo, EventId first, ComboOperation operation, EventId second) {
  const ModuleRegisters& module = layout(unit);
  require(combo < 2, "only combo events 0 and 1 have inputs");
  const RegisterField left = module.combo_input(2 * combo);
  const Field right = module.combo_input(2 * combo + 1).field;
  registers_.mask_write(unit.tile, left.offset, left.field.mask() | right.mask(),
                        left.field.put(checked(unit, first)) | right.put(checked(unit, second)));
  registers_.write_field(unit.tile, module.combo_operation(combo), static_cast<std::uint32_t>(operation));
}

void Driver::set_edge_detector(Unit unit, unsigned detector, EventId event, Edges edges) {
  const ModuleRegisters& module = layout(unit);
  require(detector < module.edge_detectors, "the module has no such edge detector");
  const RegisterField input = module.edge_event(detector);
  const Field rising = module.edge_rising(detector).field;
  const Field falling = module.edge_falling(detector).field;
  registers_.mask_write(unit.tile, input.offset, input.field.mask() | rising.mask() | falling.mask(),
                        input.field.put(checked(unit, event)) | rising.put(edges.rising) | falling.put(edges.falling));
}

void Driver::select_port(Tile tile, unsigned selector, SwitchPort port) {
  const SwitchRegisters& ports = stream_switch(tile);
  require(selector < port_selector_count, "port selectors run from 0 to 7");
  require(port.role <= PortRole::master, "a port is a slave or a master");
  const RegisterField index = ports.selected_index(selector);
  const Field is_master = ports.selected_is_master(selector).field;
  registers_.mask_write(tile, index.offset, index.field.mask() | is_master.mask(),
                        index.field.put(port_index(tile, port)) | is_master.put(port.role == PortRole::master));
}

void Driver::clear_port_selector(Tile tile, unsigned selector) {
  select_port(tile, selector, *stream_switch(tile).port_at(PortRole::slave, 0));
}

void Driver::select_dma_channel(Tile tile, unsigned selector, DmaChannel channel) {
  require(kind_of(tile) == TileKind::memory, "only memory tiles select DMA channels", Refusal::invalid_tile);
  require(selector < 2 && channel.direction <= DmaDirection::mm2s && channel.number < dma(tile).channels,
          "a memory tile has selectors 0 and 1, and channels 0 to 5");
  registers_.write_field(tile, dma_event_selection(channel.direction, selector), channel.number);
}

}  // namespace aieutil
