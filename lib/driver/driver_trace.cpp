#include "driver/driver.hpp"

namespace aieutil {

void Driver::set_trace_slot(Unit unit, unsigned slot, EventId event) {
  const ModuleRegisters& module = layout(unit);
  require(slot < trace_slots, "a trace unit has slots 0 to 7");
  registers_.write_field(unit.tile, module.trace_slot(slot), checked(unit, event));
}

void Driver::set_trace_start(Unit unit, EventId event) {
  registers_.write_field(unit.tile, layout(unit).trace_start(), checked(unit, event));
}

void Driver::set_trace_stop(Unit unit, EventId event) {
  registers_.write_field(unit.tile, layout(unit).trace_stop(), checked(unit, event));
}

void Driver::set_trace_mode(Unit unit, TraceMode mode) {
  const ModuleRegisters& module = layout(unit);
  require(unit.module == Module::core, "only a core's trace unit has a mode");
  require(mode <= TraceMode::execution, "there is no such trace mode");
  registers_.write_field(unit.tile, module.trace_mode(), static_cast<std::uint32_t>(mode));
}

void Driver::set_trace_control(Unit unit, EventId start, EventId stop, TraceMode mode) {
  const ModuleRegisters& module = layout(unit);
  require(mode <= TraceMode::execution, "there is no such trace mode");
  registers_.write(unit.tile, module.trace_start().offset,
                   module.trace_start().field.put(checked(unit, start)) |
                       module.trace_stop().field.put(checked(unit, stop)) |
                       module.trace_mode().field.put(static_cast<std::uint32_t>(mode)));
}

void Driver::set_trace_packet(Unit unit, PacketLabel label) {
  const ModuleRegisters& module = layout(unit);
  require(label.id <= 31 && label.type <= 7, "a packet has ids 0 to 31 and types 0 to 7");
  const Field id = module.trace_packet_id().field;
  const Field type = module.trace_packet_type().field;
  registers_.mask_write(unit.tile, module.trace_packet_id().offset, id.mask() | type.mask(),
                        id.put(label.id) | type.put(label.type));
}

void Driver::clear_trace_packet(Unit unit) { registers_.write(unit.tile, layout(unit).trace_packet_id().offset, 0); }

TraceState Driver::trace_state(Unit unit) {
  return static_cast<TraceState>(registers_.read_field(unit.tile, layout(unit).trace_status_state()));
}

std::uint8_t Driver::trace_status_mode(Unit unit) {
  return static_cast<std::uint8_t>(registers_.read_field(unit.tile, layout(unit).trace_status_mode()));
}

}  // namespace aieutil
