#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "array/builder.hpp"

namespace aieutil::testing {

/// Adds the patterns that designs are made of.
class DesignBuilder : public compiled::Builder {
 public:
  explicit DesignBuilder(std::string_view board);

  /// A circuit from an MM2S channel to an S2MM channel of another tile in its column, by the ports numbered `lane`.
  void route(Tile from, unsigned from_channel, Tile to, unsigned to_channel, unsigned lane = 0);
  /// `count` buffers that take turns on a channel, from descriptor `first` and `address` on. The locks `free_lock`
  /// and the one after it count the empty and the full ones. `address` and `free_lock` are the tile's own.
  void ring(Tile tile, DmaChannel channel, unsigned first, unsigned count, std::uint32_t address, std::uint32_t bytes,
            unsigned free_lock);
  /// A descriptor, its patch and its start, on an interface tile.
  void host_transfer(unsigned column, DmaChannel channel, unsigned descriptor, unsigned argument, std::uint32_t bytes,
                     bool token = false, unsigned repeat = 0);
  void wait(unsigned column, DmaChannel channel);
};

/// The configuration and instructions of two builders, in `columns` columns from the first that has a DMA.
[[nodiscard]] compiled::CompiledDesign design_of(const DesignBuilder& configuration, const DesignBuilder& run,
                                                 unsigned columns = 1);

/// The host sends 1,024 bytes through memory tile (0,1) to core (0,2), in buffers of 256, and gets 512 back from the
/// core, in buffers of 128. Every ring has two buffers. The core's are at 0x400 with locks 0 and 1 (input), and at
/// 0x800 with locks 2 and 3 (output).
[[nodiscard]] compiled::CompiledDesign one_core_design(std::string_view board, std::vector<std::uint32_t> program);

}  // namespace aieutil::testing
