// The checks that every driver call begins with.
#include "driver/driver.hpp"

namespace aieutil {

void Driver::require(bool holds, std::string_view reason, Refusal refusal) {
  if (!holds) throw DriverError(refusal, reason);
}

TileKind Driver::kind_of(Tile tile) const {
  if (!geometry_.contains(tile)) throw DriverError(Refusal::invalid_tile, "the array has no tile " + to_string(tile));
  return geometry_.kind_of(tile);
}

const ModuleRegisters& Driver::layout(Unit unit) const {
  if (kind_of(unit.tile) != tile_kind_of(unit.module)) {
    throw DriverError(Refusal::invalid_arguments, "the array has no module " + to_string(unit));
  }
  return registers_of(geometry_.generation, unit.module);
}

const EventTable& Driver::events(Unit unit) const {
  static_cast<void>(layout(unit));
  return events_of(geometry_.generation, unit.module);
}

bool Driver::has_event(Unit unit, EventId event) const {
  const EventInfo* info = events(unit).find(event);
  return info != nullptr && (!info->needs_dma || geometry_.has_interface_dma(unit.tile.column));
}

std::uint32_t Driver::checked(Unit unit, EventId event) const {
  if (has_event(unit, event)) return event.value;
  throw DriverError(Refusal::invalid_arguments,
                    fmt::format("{} has no event {}", to_string(unit), events(unit).name_of(event)));
}

}  // namespace aieutil
