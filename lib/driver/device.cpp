#include "driver/device.hpp"

#include "arch/module_registers.hpp"

namespace aieutil {

std::vector<std::string> LoadedDesign::all_notes(bool has_file) const {
  std::vector<std::string> all = notes;
  if (note_without_file && !has_file) all.push_back(*note_without_file);
  return all;
}

std::uint8_t resource_count(Generation generation, Module module, ResourceKind kind) {
  const ModuleRegisters& registers = registers_of(generation, module);
  switch (kind) {
    case ResourceKind::counter: return registers.counters;
    case ResourceKind::user_event: return registers.user_events;
    case ResourceKind::trace_unit: return 1;
    case ResourceKind::pc_event: return module == Module::core ? 4 : 0;
    case ResourceKind::port_selector: return registers.port_selectors;
    case ResourceKind::broadcast: return broadcast_channels;
    case ResourceKind::combo: return 4;
    case ResourceKind::group: return static_cast<std::uint8_t>(events_of(generation, module).groups().size());
  }
  return 0;
}

bool always_taken(const Geometry& geometry, Resource resource) {
  const bool scrubs_ecc = geometry.platform == Platform::versal;
  if (resource.kind == ResourceKind::counter)
    return scrubs_ecc && resource.unit.module == Module::core && resource.index == 0;
  if (resource.kind != ResourceKind::broadcast) return false;
  // Channel 0 carries errors down a column, and channels 0 to 5 carry interrupts along the interface row.
  const unsigned error_channels = resource.unit.module == Module::interface ? 6 : 1;
  return resource.index < error_channels || (scrubs_ecc && resource.index == 6);
}

}  // namespace aieutil
