#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "array/descriptor.hpp"
#include "array/register_image.hpp"

// What a design's register writes tell its DMA channels to do.

namespace aieutil::compiled {

/// A write to a channel's start queue.
struct QueuedTask {
  Tile tile;
  DmaChannel channel;
  std::uint8_t descriptor = 0;
  /// How often its chain of descriptors is run: one more than the register's repeat count.
  std::uint32_t runs = 1;
  bool sends_token = false;
};

[[nodiscard]] std::vector<QueuedTask> tasks_queued_by(const Geometry& geometry, const RegisterWrite& write);

/// The descriptor of which `offset` is a word, if any.
[[nodiscard]] std::optional<std::uint8_t> descriptor_at(const Geometry& geometry, Tile tile, Offset offset);

struct StoredDescriptor {
  /// Unknown words count as 0 in it.
  Descriptor value;
  bool address_is_known = true;
  bool length_is_known = true;
  /// Whether its locks, its next descriptor and its valid bit are known.
  bool links_are_known = true;
};

/// Nothing if no word of it was written, or the tile has no such descriptor.
[[nodiscard]] std::optional<StoredDescriptor> stored_descriptor(const RegisterImage& image, const Geometry& geometry,
                                                                Tile tile, unsigned id);

/// The descriptors that follow each other from a task's first.
struct DescriptorChain {
  /// Each once, as far as they are known.
  std::vector<std::uint8_t> ids;
  /// The last leads back to one of them, so the task never ends.
  bool loops = false;
  /// Of one pass. Nothing if one of them is unwritten, invalid or unknown.
  std::optional<std::uint64_t> bytes;
};

[[nodiscard]] DescriptorChain chain_from(const RegisterImage& image, const Geometry& geometry, Tile tile,
                                         unsigned first);

/// Something that a descriptor names in a tile: a lock or a byte of memory.
struct InTile {
  Tile tile;
  std::uint32_t index = 0;
};

/// A memory tile's descriptors also reach its neighbours. Nothing beyond the array's edge.
[[nodiscard]] std::optional<InTile> lock_named_by(const Geometry& geometry, Tile tile, std::uint8_t lock);
/// Nothing too for an interface tile, whose addresses are the host's.
[[nodiscard]] std::optional<InTile> memory_named_by(const Geometry& geometry, Tile tile, std::uint64_t address);

}  // namespace aieutil::compiled
