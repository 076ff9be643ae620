#include <algorithm>

#include "arch/module_registers.hpp"
#include "formats/design/readers.hpp"

namespace aieutil::design {
namespace {

struct TileRegisters {
  const RegisterImage& image;
  const Geometry& geometry;
  Tile tile;

  /// Nothing if its register was not written.
  [[nodiscard]] std::optional<std::uint8_t> field(RegisterField place) const {
    const std::optional<std::uint32_t> word = image.known(tile, place.offset);
    return word ? std::optional(static_cast<std::uint8_t>(place.field.get(*word))) : std::nullopt;
  }
};

bool has_module(Generation generation, Module module) { return !events_of(generation, module).all().empty(); }

TraceSlot resolve_slot(const TileRegisters& written, Module module, EventId event) {
  const Generation generation = written.geometry.generation;
  TraceSlot slot{.source = module, .id = event};
  const std::optional<std::uint8_t> channel = events_of(generation, module).as_broadcast(event);
  if (channel && tile_kind_of(module) == TileKind::core) {
    const Module other = module == Module::core ? Module::memory : Module::core;
    const EventId sent{written.field({registers_of(generation, other).broadcast(*channel), bits(0, 7)}).value_or(0)};
    if (sent != event_none) slot = {.source = other, .id = sent};
  }
  if (const std::optional<PortEvent> watched = events_of(generation, slot.source).as_port(slot.id)) {
    const SwitchRegisters& ports = switch_of(generation, tile_kind_of(module));
    const auto index = written.field(ports.selected_index(watched->selector));
    const bool master = written.field(ports.selected_is_master(watched->selector)) == 1;
    const auto port = index ? ports.port_at(master ? PortRole::master : PortRole::slave, *index) : std::nullopt;
    if (port) slot.label = port_label(*port);
  }
  return slot;
}

std::optional<TracedUnit> traced_unit(const TileRegisters& written, Module module) {
  const Tile tile = written.tile;
  // The interface's registers are where a core's are; the other modules' offsets tell them apart.
  if ((module == Module::interface) != (tile.row.value == 0) || !has_module(written.geometry.generation, module)) {
    return std::nullopt;
  }
  if (written.geometry.kind_of(tile) == TileKind::memory && module != Module::memory_tile) return std::nullopt;
  const ModuleRegisters& registers = registers_of(written.geometry.generation, module);
  const unsigned mode = written.field(registers.trace_mode()).value_or(0);
  const unsigned start = written.field(registers.trace_start()).value_or(0);
  TracedUnit unit{.unit = {.tile = tile, .module = module},
                  .mode = static_cast<TraceMode>(std::min(mode, static_cast<unsigned>(TraceMode::execution))),
                  .timer_resets_at_start = start != 0 && written.field(registers.timer_reset_event()) == start,
                  .packet_id = written.field(registers.trace_packet_id())};
  bool records = unit.mode == TraceMode::execution;
  for (unsigned slot = 0; slot < trace_slots; ++slot) {
    const EventId event{written.field(registers.trace_slot(slot)).value_or(0)};
    unit.slots.push_back(resolve_slot(written, module, event));
    records = records || event != event_none;
  }
  return records ? std::optional(unit) : std::nullopt;
}

}  // namespace

bool bears_on_trace(Generation generation, Offset offset) {
  return std::ranges::any_of(all_modules, [&](Module module) {
    if (!has_module(generation, module)) return false;
    const ModuleRegisters& registers = registers_of(generation, module);
    const SwitchRegisters& ports = switch_of(generation, tile_kind_of(module));
    return (offset >= registers.timer_reset_event().offset && offset <= registers.trace_slot(trace_slots - 1).offset) ||
           offset == ports.selected_index(0).offset || offset == ports.selected_index(4).offset;
  });
}

std::vector<TracedUnit> traced_units(const RegisterImage& image, const Geometry& geometry) {
  std::vector<TracedUnit> units;
  for (const Tile tile : image.tiles()) {
    for (const Module module : all_modules) {
      if (auto unit = traced_unit({image, geometry, tile}, module)) units.push_back(std::move(*unit));
    }
  }
  return units;
}

}  // namespace aieutil::design
