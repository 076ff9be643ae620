#include "measure/staging/register_rules.hpp"

#include "arch/dma.hpp"
#include "arch/module_registers.hpp"

namespace aieutil {
namespace {

bool is_start_queue(const DmaRegisters& dma, Offset offset) {
  const Offset first = dma.start_queue({DmaDirection::s2mm, 0});
  const Offset last = dma.start_queue({DmaDirection::mm2s, static_cast<std::uint8_t>(dma.channels - 1)});
  return offset >= first && offset <= last && (offset.value - first.value) % 8 == 0;
}

std::optional<WriteRule> broadcast_block_rule(const ModuleRegisters& layout, Offset offset) {
  for (unsigned index = 0; index < layout.broadcast_switches; ++index) {
    for (const Side side : all_sides) {
      const auto at = [&](BlockRegister kind) {
        return layout.broadcast_block(static_cast<BroadcastSwitch>(index), side, kind);
      };
      const Offset set = at(BlockRegister::set);
      const Offset clear = at(BlockRegister::clear);
      if (offset == set) return WriteRule{WriteEffect::sets_bits, at(BlockRegister::value), clear};
      if (offset == clear) return WriteRule{WriteEffect::clears_bits, at(BlockRegister::value), set};
    }
  }
  return std::nullopt;
}

}  // namespace

WriteRule write_rule(const Geometry& geometry, Tile tile, Offset offset) {
  const TileKind kind = geometry.kind_of(tile);
  if (is_start_queue(dma_of(geometry.generation, kind), offset)) return {.effect = WriteEffect::acts};
  for (const Module module : modules_of(kind)) {
    const ModuleRegisters& layout = registers_of(geometry.generation, module);
    const bool clears_status =
        offset >= layout.event_status(0) && offset < layout.event_status(layout.event_status_words);
    if (offset == layout.event_generate() || clears_status) return {.effect = WriteEffect::acts};
    if (const std::optional<WriteRule> rule = broadcast_block_rule(layout, offset)) return *rule;
  }
  return {.state = offset};
}

std::uint32_t value_after_load(const Geometry& geometry, Tile tile, Offset offset) {
  for (const Module module : modules_of(geometry.kind_of(tile))) {
    const EventTable& events = events_of(geometry.generation, module);
    for (unsigned index = 0; index < events.groups().size(); ++index) {
      if (offset == registers_of(geometry.generation, module).group_enable(index)) {
        return events.group_members(events.groups()[index]);
      }
    }
  }
  return 0;
}

bool is_last_resort(Resource resource) {
  return resource.kind == ResourceKind::user_event && resource.unit.module == Module::core && resource.index < 2;
}

bool registers_show_use(RegisterAccess& registers, const Geometry& geometry, Resource resource) {
  const Tile tile = resource.unit.tile;
  const ModuleRegisters& layout = registers_of(geometry.generation, resource.unit.module);
  const auto is_set = [&](RegisterField field) { return registers.read_field(tile, field) != 0; };
  switch (resource.kind) {
    case ResourceKind::counter: return is_set(layout.counter_start(resource.index));
    case ResourceKind::broadcast: return registers.read(tile, layout.broadcast(resource.index)) != 0;
    case ResourceKind::combo: return is_set(layout.combo_input(resource.index));
    case ResourceKind::port_selector: {
      const SwitchRegisters& ports = switch_of(geometry.generation, geometry.kind_of(tile));
      return is_set(ports.selected_index(resource.index)) || is_set(ports.selected_is_master(resource.index));
    }
    default: return false;
  }
}

}  // namespace aieutil
