#include "measure/trace/unit_control.hpp"

#include <algorithm>

#include "measure/trace/sinks.hpp"

namespace aieutil::trace_setup {
namespace {

void start_by_host(Driver& driver, const StreamUnit& unit, TraceMode mode) {
  driver.set_trace_control(unit.traced.unit, *unit.host_event, event_none, mode);
  driver.generate(unit.traced.unit, *unit.host_event);
}

void stop_by_host(Driver& driver, const StreamUnit& unit, TraceMode mode) {
  driver.set_trace_control(unit.traced.unit, event_none, *unit.host_event, mode);
  driver.generate(unit.traced.unit, *unit.host_event);
}

/// A run without events is one packet: a Start and a Stop.
void run_empty(const StreamUnit& unit, RegisterAccess& registers, const Geometry& geometry) {
  Driver driver(registers, geometry);
  const Tile tile = unit.traced.unit.tile;
  const ModuleRegisters& layout = driver.layout(unit.traced.unit);
  registers.write(tile, layout.trace_slot(0).offset, 0);
  registers.write(tile, layout.trace_slot(4).offset, 0);
  // The id too, which picks the route: a set-up that was cut short may not have got as far as writing it.
  const auto id = static_cast<std::uint8_t>(layout.trace_packet_id().field.get(unit.registers[1]));
  driver.set_trace_packet(unit.traced.unit, {id, padding_packet_type});
  start_by_host(driver, unit, TraceMode::event_time);
  stop_by_host(driver, unit, TraceMode::event_time);
}

StreamUnit* find_sender(TraceSetup& setup, Sink sink, bool left_alone) {
  const auto found = std::ranges::find_if(setup.units, [&](const StreamUnit& unit) {
    return unit.sink == sink && unit.host_event && unit.left_alone == left_alone;
  });
  return found == setup.units.end() ? nullptr : &*found;
}

void restore_unit(const StreamUnit& unit, RegisterAccess& registers, const Geometry& geometry) {
  const std::array<Offset, 4> offsets = unit_offsets(registers_of(geometry.generation, unit.traced.unit.module));
  for (std::size_t at = offsets.size(); at-- > 0;)
    registers.write(unit.traced.unit.tile, offsets[at], unit.registers[at]);
}

}  // namespace

std::array<Offset, 4> unit_offsets(const ModuleRegisters& layout) {
  return {layout.trace_start().offset, layout.trace_packet_id().offset, layout.trace_slot(0).offset,
          layout.trace_slot(4).offset};
}

UnitRegisters read_unit_registers(Unit unit, RegisterAccess& registers, const Geometry& geometry) {
  UnitRegisters values{};
  std::ranges::transform(unit_offsets(Driver(registers, geometry).layout(unit)), values.begin(),
                         [&](Offset offset) { return registers.read(unit.tile, offset); });
  return values;
}

void stop_units(TraceSetup& setup, RegisterAccess& registers) {
  Driver driver(registers, setup.geometry);
  // No unit is stopped until none can start: one's host event may be what the start broadcast carries.
  for (StreamUnit& unit : setup.units) {
    if (unit.left_alone || !unit.host_event) continue;
    driver.set_trace_control(unit.traced.unit, event_none, *unit.host_event, unit.traced.mode);
    unit.registers[0] = registers.read(unit.traced.unit.tile, driver.layout(unit.traced.unit).trace_start().offset);
  }
  for (StreamUnit& unit : setup.units) {
    const TraceState state = driver.trace_state(unit.traced.unit);
    unit.traced.final_state = static_cast<std::uint8_t>(state);
    if (unit.left_alone || !unit.host_event || state == TraceState::idle) continue;
    driver.generate(unit.traced.unit, *unit.host_event);
  }
  setup.stopped = true;
}

void send_padding(TraceSetup& setup, Sink sink, RegisterAccess& registers) {
  StreamUnit* sender = find_sender(setup, sink, false);
  if (sender == nullptr) return;
  run_empty(*sender, registers, setup.geometry);
  sender->registers = read_unit_registers(sender->traced.unit, registers, setup.geometry);
}

void force_padding(TraceSetup& setup, Sink sink, RegisterAccess& registers) {
  const StreamUnit* borrowed = find_sender(setup, sink, true);
  if (borrowed == nullptr || find_sender(setup, sink, false) != nullptr) return send_padding(setup, sink, registers);
  Driver driver(registers, setup.geometry);
  const Unit unit = borrowed->traced.unit;
  // A unit that runs need only be stopped for a moment: that sends a packet too.
  if (driver.trace_state(unit) == TraceState::idle) {
    run_empty(*borrowed, registers, setup.geometry);
  } else {
    stop_by_host(driver, *borrowed, borrowed->traced.mode);
    start_by_host(driver, *borrowed, borrowed->traced.mode);
  }
  restore_unit(*borrowed, registers, setup.geometry);
}

void prepare_blindly(const TraceSetup& setup, RegisterAccess& registers) {
  for (const TraceStream& stream : setup.streams) {
    registers.write_field(stream.sink.tile, finish_on_last_word(setup.geometry.generation, stream.sink), 0);
  }
}

void end_blindly(TraceSetup setup, RegisterAccess& registers) {
  Driver driver(registers, setup.geometry);
  std::erase_if(setup.units, [](const StreamUnit& unit) { return unit.left_alone; });
  for (const StreamUnit& unit : setup.units) {
    driver.set_trace_control(unit.traced.unit, event_none, *unit.host_event, unit.traced.mode);
  }
  for (const StreamUnit& unit : setup.units) driver.generate(unit.traced.unit, *unit.host_event);
  for (const TraceStream& stream : setup.streams) {
    const StreamUnit* sender = find_sender(setup, stream.sink, false);
    if (sender == nullptr) continue;
    // The first pushes the last packets through, and the second ends the transfer.
    run_empty(*sender, registers, setup.geometry);
    registers.write_field(stream.sink.tile, finish_on_last_word(setup.geometry.generation, stream.sink), 1);
    run_empty(*sender, registers, setup.geometry);
  }
  // Whoever decodes the trace learns the slots from what these instructions leave in the registers.
  for (const StreamUnit& unit : setup.units) restore_unit(unit, registers, setup.geometry);
}

}  // namespace aieutil::trace_setup
