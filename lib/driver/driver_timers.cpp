#include "driver/driver.hpp"

namespace aieutil {
namespace {

constexpr std::array west_and_east{Side::west, Side::east};

Cycles join_timer_words(std::uint32_t high, std::uint32_t low) { return Cycles{std::uint64_t{high} << 32 | low}; }

/// The sides on which a module faces another column.
std::span<const Side> outer_sides(const Geometry& geometry, Unit unit) {
  if (unit.module == Module::memory_tile) return west_and_east;
  const bool east = (unit.module == Module::memory) == geometry.memory_is_east(unit.tile);
  return std::span(west_and_east).subspan(east ? 1 : 0, 1);
}

}  // namespace

Cycles Driver::read_timer(Unit unit) {
  const ModuleRegisters& module = layout(unit);
  const std::uint32_t high_before = registers_.read(unit.tile, module.timer_high());
  const std::uint32_t low = registers_.read(unit.tile, module.timer_low());
  const std::uint32_t high = registers_.read(unit.tile, module.timer_high());
  // After a carry the next one is seconds away, so one more read of the low word settles it.
  return join_timer_words(high, high == high_before ? low : registers_.read(unit.tile, module.timer_low()));
}

Cycles Driver::read_timer_unchecked(Unit unit) {
  const std::uint32_t low = registers_.read(unit.tile, layout(unit).timer_low());
  return join_timer_words(registers_.read(unit.tile, layout(unit).timer_high()), low);
}

void Driver::reset_timer(Unit unit) { registers_.write_field(unit.tile, layout(unit).timer_reset(), 1); }

void Driver::set_timer_control(Unit unit, EventId reset_event, bool reset_now) {
  const ModuleRegisters& module = layout(unit);
  registers_.write(
      unit.tile, module.timer_reset().offset,
      module.timer_reset_event().field.put(checked(unit, reset_event)) | module.timer_reset().field.put(reset_now));
}

void Driver::set_timer_trigger(Unit unit, Cycles value) {
  registers_.write(unit.tile, layout(unit).timer_trigger_low(), static_cast<std::uint32_t>(value.value));
  registers_.write(unit.tile, layout(unit).timer_trigger_high(), static_cast<std::uint32_t>(value.value >> 32));
}

std::vector<TimerOffset> Driver::measure_timer_offsets(Unit reference, std::span<const Unit> units) {
  std::vector<TimerOffset> offsets;
  Cycles before = read_timer(reference);
  for (const Unit unit : units) {
    const Cycles own = read_timer(unit);
    const Cycles after = read_timer(reference);
    const Cycles half{((after - before).value + 1) / 2};
    offsets.push_back(
        {.unit = unit, .cycles = static_cast<std::int64_t>((own - before - half).value), .uncertainty = half});
    before = after;
  }
  return offsets;
}

void Driver::synchronise_timers(std::span<const Tile> tiles, unsigned column_channel, unsigned row_channel) {
  require(column_channel < broadcast_channels && row_channel < broadcast_channels && column_channel != row_channel,
          "synchronising timers takes two broadcast channels from 0 to 15");
  std::vector<Unit> all;
  std::vector<Unit> interfaces;
  std::vector<Unit> above;
  for (const Tile tile : tiles) {
    for (const Module module : modules_of(kind_of(tile))) {
      all.push_back({tile, module});
      (module == Module::interface ? interfaces : above).push_back({tile, module});
    }
  }
  require(!interfaces.empty(), "synchronising timers takes an interface tile");
  const Unit origin = interfaces.front();
  const EventId signal = events(origin).broadcast(row_channel);

  for (const Unit unit : above) block_broadcast(unit, BroadcastSwitch::a, column_channel, outer_sides(geometry_, unit));
  for (const Unit unit : interfaces) {
    broadcast(unit, column_channel, signal);
    if (unit == origin) broadcast(unit, row_channel, signal);
  }
  for (const Unit unit : all) set_timer_control(unit, events(unit).broadcast(column_channel), false);
  generate(origin, signal);
  for (const Unit unit : all) set_timer_control(unit, event_none, false);
  for (const Unit unit : above) unblock_broadcast(unit, BroadcastSwitch::a, column_channel, west_and_east);
  for (const Unit unit : interfaces) broadcast(unit, column_channel, event_none);
}

}  // namespace aieutil
