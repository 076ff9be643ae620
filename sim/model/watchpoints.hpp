#pragma once

#include <cstdint>
#include <optional>

#include "sim/model/event_network.hpp"

namespace aieutil::sim {

/// A pass over a buffer in a tile's data memory.
struct MemoryAccess {
  Tile tile;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  bool writes = false;
  /// The side of the memory on which the core lies; nothing for the DMA.
  std::optional<Side> core_side;
};

/// Raises, once, each watchpoint of the tile that the access meets.
void raise_watchpoints(const TileArray& array, EventNetwork& network, const MemoryAccess& access);

}  // namespace aieutil::sim
