#include <algorithm>
#include <cstdlib>
#include <set>

#include "driver/driver.hpp"
#include "formats/timestamps/formats.hpp"
#include "measure/readings/readings.hpp"

namespace aieutil::timestamps {
namespace {

/// A core reaches its own memory and those of its neighbours, and the linker may choose any of them.
bool within_reach(Tile core, Tile memory) {
  return std::abs(core.column.value - memory.column.value) + std::abs(core.row.value - memory.row.value) <= 1;
}

bool is_readable_core(Device& device, const Design& design, Tile tile) {
  return design.geometry.contains(Unit{tile, Module::core}) && design.partition.locate(tile.column) &&
         !device.is_gated(tile);
}

/// Without metadata, every core tile of the partition.
std::vector<Tile> tiles_to_search(Device& device, const Design& design) {
  const std::vector<Tile> used = tiles_of(design);
  std::vector<Tile> tiles;
  for (const Tile tile : design.geometry.tiles()) {
    const bool wanted = used.empty() || std::ranges::any_of(used, [&](Tile core) { return within_reach(core, tile); });
    if (wanted && is_readable_core(device, design, tile)) tiles.push_back(tile);
  }
  return tiles;
}

/// An output buffer that a DMA carried to another tile is found in both.
void drop_copies(std::vector<StampBuffer>& buffers) {
  std::set<std::pair<std::optional<Tile>, std::vector<Stamp>>> seen;
  std::erase_if(buffers, [&](const StampBuffer& buffer) { return !seen.emplace(buffer.tile, buffer.stamps).second; });
}

void measure_timers(Device& device, const Design& design, StampLog& log) {
  Driver driver(device, design.geometry);
  for (StampBuffer& buffer : log.buffers) {
    if (!buffer.tile || !is_readable_core(device, design, *buffer.tile)) continue;
    const Unit writer{*buffer.tile, Module::core};
    if (!log.reference) log.reference = writer;
    const TimerOffset offset = driver.measure_timer_offsets(*log.reference, std::span(&writer, 1)).front();
    // Timers that were started together should not be set apart by the time that reading them takes.
    buffer.timer_offset = std::cmp_greater(std::abs(offset.cycles), offset.uncertainty.value) ? offset.cycles : 0;
  }
}

}  // namespace

StampLog read_from_device(Device& device, const Design& design, std::optional<Unit> reference) {
  const DeviceStep step(device);
  LogBuilder builder("the device");
  std::string memory(design.geometry.data_memory_bytes(TileKind::core), '\0');
  for (const Tile tile : tiles_to_search(device, design)) {
    device.read_memory(tile, Offset{0}, memory);
    read_tile_buffers(memory, tile, builder);
  }
  StampLog log = builder.finish();
  log.reference = reference;
  drop_copies(log.buffers);
  measure_timers(device, design, log);
  return log;
}

}  // namespace aieutil::timestamps
