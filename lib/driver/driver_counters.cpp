#include "driver/driver.hpp"

namespace aieutil {

const ModuleRegisters& Driver::counter_layout(Unit unit, unsigned counter) const {
  const ModuleRegisters& module = layout(unit);
  require(counter < module.counters, "the module has no such counter");
  return module;
}

void Driver::set_counter_events(Unit unit, unsigned counter, EventId start, EventId stop) {
  const ModuleRegisters& module = counter_layout(unit, counter);
  const RegisterField starts = module.counter_start(counter);
  const Field stops = module.counter_stop(counter).field;
  registers_.mask_write(unit.tile, starts.offset, starts.field.mask() | stops.mask(),
                        starts.field.put(checked(unit, start)) | stops.put(checked(unit, stop)));
}

void Driver::set_counter_reset_event(Unit unit, unsigned counter, EventId reset) {
  registers_.write_field(unit.tile, counter_layout(unit, counter).counter_reset(counter), checked(unit, reset));
}

void Driver::set_counter(Unit unit, unsigned counter, std::uint32_t value) {
  registers_.write(unit.tile, counter_offset(unit, counter), value);
}

void Driver::set_counter_threshold(Unit unit, unsigned counter, std::uint32_t threshold) {
  registers_.write(unit.tile, counter_layout(unit, counter).counter_threshold(counter), threshold);
}

std::uint32_t Driver::read_counter(Unit unit, unsigned counter) {
  return registers_.read(unit.tile, counter_offset(unit, counter));
}

Offset Driver::counter_offset(Unit unit, unsigned counter) const {
  return counter_layout(unit, counter).counter_value(counter);
}

CounterEvents Driver::counter_events(Unit unit, unsigned counter) {
  const ModuleRegisters& module = counter_layout(unit, counter);
  const auto as_event = [](std::uint32_t number) { return EventId{static_cast<std::uint8_t>(number)}; };
  const std::uint32_t control = registers_.read(unit.tile, module.counter_start(counter).offset);
  return {.start = as_event(module.counter_start(counter).field.get(control)),
          .stop = as_event(module.counter_stop(counter).field.get(control)),
          .reset = as_event(registers_.read_field(unit.tile, module.counter_reset(counter)))};
}

}  // namespace aieutil
