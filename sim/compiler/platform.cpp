#include "sim/compiler/platform.hpp"

namespace aieutil::sim {
namespace {

constexpr unsigned error_channel = 0;
/// Channels 0 to 5 carry interrupts along the interface row.
constexpr unsigned interrupt_channels = 6;
constexpr unsigned scrubbing_channel = 6;
constexpr unsigned scrubbing_counter = 0;
constexpr std::uint32_t scrubbing_period = 1'000'000;

constexpr Offset tile_clock_control{0x36040};
constexpr Field tile_clock = bit(0);
constexpr Field next_tile_clock = bit(1);

bool scrubs_ecc(const Geometry& geometry) { return geometry.platform == Platform::versal; }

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
  for (unsigned column = 0; column < geometry.columns; ++column) {
    for (unsigned row = 0; row < geometry.rows && layout.has_clock(tile_at(column, row)); ++row) {
      const Tile tile = tile_at(column, row);
      write_clock_control(layout, tile);
      for (const Module module : modules_of(geometry.kind_of(tile))) route_errors(layout.driver(), {tile, module});
    }
  }
  if (!scrubs_ecc(geometry)) return;
  for (const Kernel& kernel : layout.workload().kernels) start_scrubbing(layout.driver(), kernel.tile);
}

bool is_taken_by_platform(const Geometry& geometry, Resource resource) {
  if (resource.kind == ResourceKind::counter) {
    return scrubs_ecc(geometry) && resource.unit.module == Module::core && resource.index == scrubbing_counter;
  }
  if (resource.kind != ResourceKind::broadcast) return false;
  return resource.index == error_channel || (scrubs_ecc(geometry) && resource.index == scrubbing_channel) ||
         (resource.unit.module == Module::interface && resource.index < interrupt_channels);
}

}  // namespace aieutil::sim
