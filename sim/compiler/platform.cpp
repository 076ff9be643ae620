#include "sim/compiler/steps.hpp"

namespace aieutil::sim {
namespace {

constexpr unsigned error_channel = 0;
constexpr unsigned scrubbing_channel = 6;
constexpr unsigned scrubbing_counter = 0;
constexpr std::uint32_t scrubbing_period = 1'000'000;

constexpr Offset tile_clock_control{0x36040};
constexpr Field tile_clock = bit(0);
constexpr Field next_tile_clock = bit(1);

void write_clock_control(Layout& layout, Tile tile) {
  const bool clocks_next =
      tile.row.value + 1 < layout.geometry().rows && layout.has_clock(tile_at(tile.column.value, tile.row.value + 1U));
  const Offset column_clock_control{layout.geometry().traits().column_clock_register.value};
  if (column_clock_control.value == 0) {
    const bool clocked = tile.row.value > 0 || clocks_next;
    layout.registers().write(tile, tile_clock_control, tile_clock.put(clocked) | next_tile_clock.put(clocks_next));
  } else if (tile.row.value == 0) {
    layout.registers().write(tile, column_clock_control, tile_clock.put(clocks_next));
  }
}

/// The fatal errors drive a broadcast down their column.
void route_errors(Driver& driver, Unit unit) {
  const EventTable& events = driver.events(unit);
  std::uint32_t fatal = 0;
  for (const EventInfo& event : events.all()) {
    if (events.is_error(event) && event.category) fatal |= 1U << event.bit;
  }
  driver.set_group_members(unit, events.error_group(), fatal);
  if (unit.module != Module::interface) driver.broadcast(unit, error_channel, events.error_group());
  for (unsigned which = 0; which < driver.layout(unit).broadcast_switches; ++which) {
    driver.block_broadcast(unit, static_cast<BroadcastSwitch>(which), error_channel,
                           std::array{Side::west, Side::north, Side::east});
  }
}

/// A core's counter ticks, and a broadcast takes the tick to the memory module beside it.
void start_scrubbing(Driver& driver, Tile tile) {
  const Unit core{tile, Module::core};
  const EventId tick = driver.events(core).counter(scrubbing_counter);
  driver.set_counter_events(core, scrubbing_counter, event_true, event_true);
  driver.set_counter_reset_event(core, scrubbing_counter, tick);
  driver.set_counter_threshold(core, scrubbing_counter, scrubbing_period);
  driver.broadcast(core, scrubbing_channel, tick);
  const Side away = driver.geometry().memory_is_east(tile) ? Side::west : Side::east;
  driver.block_broadcast(core, BroadcastSwitch::a, scrubbing_channel, std::array{Side::south, Side::north, away});
  driver.block_broadcast({tile, Module::memory}, BroadcastSwitch::a, scrubbing_channel, all_sides);
}

}  // namespace

void set_up_platform(Layout& layout) {
  const Geometry& geometry = layout.geometry();
  for (const Tile tile : geometry.tiles()) {
    if (!layout.has_clock(tile)) continue;
    write_clock_control(layout, tile);
    for (const Module module : modules_of(geometry.kind_of(tile))) route_errors(layout.driver(), {tile, module});
  }
  if (geometry.platform != Platform::versal) return;
  for (const Kernel& kernel : layout.workload().kernels) start_scrubbing(layout.driver(), kernel.tile);
}

}  // namespace aieutil::sim
