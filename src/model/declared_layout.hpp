#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "arch/stream_switch.hpp"

// What an MLIR device declares. It names a compiled design's buffers and locks, and shows that both are of one build.

namespace aieutil {

struct DeclaredLock {
  Tile tile;
  std::uint8_t lock = 0;
  std::optional<std::uint32_t> initial;
  std::string name;
};

struct DeclaredBuffer {
  Tile tile;
  /// From the start of the tile's own memory.
  std::uint32_t address = 0;
  /// Nothing for a type whose size is not known.
  std::optional<std::uint32_t> bytes;
  std::string name;
};

/// A circuit from one DMA channel to another.
struct DeclaredFlow {
  Tile source;
  std::uint8_t source_channel = 0;
  Tile destination;
  std::uint8_t destination_channel = 0;
};

/// An object FIFO, before lowering has given it channels and buffers.
struct DeclaredFifo {
  std::string name;
  Tile producer;
  std::vector<Tile> consumers;
};

struct DeclaredLayout {
  std::string device;
  /// Its place among the compiled design's configurations, once it has been found to fit one.
  std::optional<std::size_t> configuration;
  std::vector<Tile> cores;
  std::vector<DeclaredLock> locks;
  std::vector<DeclaredBuffer> buffers;
  std::vector<DeclaredFlow> flows;
  std::vector<DeclaredFifo> fifos;
  /// The bytes of the descriptors that have each id, in whichever tile. Nothing for a length that is not stated.
  std::map<std::uint32_t, std::set<std::optional<std::uint64_t>>> descriptor_bytes;
};

}  // namespace aieutil
