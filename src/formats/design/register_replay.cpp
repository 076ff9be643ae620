#include "formats/design/register_replay.hpp"

#include <algorithm>

#include "formats/design/readers.hpp"

namespace aieutil::design {
namespace {

std::optional<std::uint8_t> written_field(const std::map<Offset, std::uint32_t>& written, RegisterField field) {
  const auto found = written.find(field.offset);
  if (found == written.end()) return std::nullopt;
  return static_cast<std::uint8_t>(field.field.get(found->second));
}

bool has_module(Generation generation, Module module) { return !events_of(generation, module).all().empty(); }

}  // namespace

std::optional<Tile> design_tile(std::uint64_t column, std::uint64_t row) {
  if (column >= Geometry::most_columns || row >= Geometry::most_rows) return std::nullopt;
  return tile_at(static_cast<unsigned>(column), static_cast<unsigned>(row));
}

bool RegisterReplay::bears_on_trace(Offset offset) const {
  return std::ranges::any_of(all_modules, [&](Module module) {
    if (!has_module(geometry_.generation, module)) return false;
    const ModuleRegisters& registers = registers_of(geometry_.generation, module);
    const SwitchRegisters& ports = switch_of(geometry_.generation, tile_kind_of(module));
    return (offset >= registers.timer_reset_event().offset && offset <= registers.trace_slot(trace_slots - 1).offset) ||
           offset == ports.selected_index(0).offset || offset == ports.selected_index(4).offset;
  });
}

void RegisterReplay::write(Tile tile, Offset offset, std::uint32_t value, std::uint32_t mask) {
  if (offset.value % 4 != 0 || !bears_on_trace(offset)) return;
  std::uint32_t& word = tiles_[tile][offset];
  word = (word & ~mask) | (value & mask);
}

void RegisterReplay::write(Tile tile, RegisterField field, std::uint32_t value) {
  write(tile, field.offset, field.field.put(value), field.field.mask());
}

void RegisterReplay::write(std::uint32_t address, std::uint32_t value, std::uint32_t mask) {
  const auto tile =
      design_tile(address >> geometry_.column_shift(), (address >> geometry_.row_shift()) % Geometry::most_rows);
  if (tile) write(*tile, Offset{bits(0, geometry_.row_shift()).get(address)}, value, mask);
}

TraceSlot RegisterReplay::resolve(const TileRegisters& written, Module module, EventId event) const {
  const Generation generation = geometry_.generation;
  TraceSlot slot{.source = module, .id = event};
  const std::optional<std::uint8_t> channel = events_of(generation, module).as_broadcast(event);
  if (channel && tile_kind_of(module) == TileKind::core) {
    const Module other = module == Module::core ? Module::memory : Module::core;
    const EventId sent{
        written_field(written, {registers_of(generation, other).broadcast(*channel), bits(0, 7)}).value_or(0)};
    if (sent != event_none) slot = {.source = other, .id = sent};
  }
  if (const std::optional<PortEvent> watched = events_of(generation, slot.source).as_port(slot.id)) {
    const SwitchRegisters& ports = switch_of(generation, tile_kind_of(module));
    const auto index = written_field(written, ports.selected_index(watched->selector));
    const bool master = written_field(written, ports.selected_is_master(watched->selector)) == 1;
    const auto port = index ? ports.port_at(master ? PortRole::master : PortRole::slave, *index) : std::nullopt;
    if (port) slot.label = port_label(*port);
  }
  return slot;
}

std::optional<TracedUnit> RegisterReplay::unit_of(Tile tile, const TileRegisters& written, Module module) const {
  // The interface's registers are where a core's are; the other modules' offsets tell them apart.
  if ((module == Module::interface) != (tile.row.value == 0) || !has_module(geometry_.generation, module)) {
    return std::nullopt;
  }
  const ModuleRegisters& registers = registers_of(geometry_.generation, module);
  const unsigned mode = written_field(written, registers.trace_mode()).value_or(0);
  const unsigned start = written_field(written, registers.trace_start()).value_or(0);
  TracedUnit unit{.unit = {.tile = tile, .module = module},
                  .mode = static_cast<TraceMode>(std::min(mode, static_cast<unsigned>(TraceMode::execution))),
                  .timer_resets_at_start = start != 0 && written_field(written, registers.timer_reset_event()) == start,
                  .packet_id = written_field(written, registers.trace_packet_id())};
  bool records = unit.mode == TraceMode::execution;
  for (unsigned slot = 0; slot < trace_slots; ++slot) {
    const EventId event{written_field(written, registers.trace_slot(slot)).value_or(0)};
    unit.slots.push_back(resolve(written, module, event));
    records = records || event != event_none;
  }
  return records ? std::optional(unit) : std::nullopt;
}

std::vector<TracedUnit> RegisterReplay::units() const {
  std::vector<TracedUnit> units;
  for (const auto& [tile, written] : tiles_) {
    for (const Module module : all_modules) {
      if (auto unit = unit_of(tile, written, module)) units.push_back(std::move(*unit));
    }
  }
  return units;
}

}  // namespace aieutil::design
