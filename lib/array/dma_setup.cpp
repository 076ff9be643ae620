#include "array/dma_setup.hpp"

#include <algorithm>

namespace aieutil::compiled {
namespace {

const DmaRegisters& dma_at(const Geometry& geometry, Tile tile) {
  return dma_of(geometry.generation, geometry.kind_of(tile));
}

/// A memory tile counts `per_tile` things in its west neighbour, then as many in itself and in its east neighbour.
std::optional<InTile> among_neighbours(const Geometry& geometry, Tile tile, std::uint64_t index,
                                       std::uint32_t per_tile) {
  const std::uint64_t beyond = tile.column.value + index / per_tile;
  if (index / per_tile > 2 || beyond == 0 || beyond > geometry.columns) return std::nullopt;
  return InTile{.tile = tile_at(static_cast<unsigned>(beyond - 1), tile.row.value),
                .index = static_cast<std::uint32_t>(index % per_tile)};
}

}  // namespace

std::vector<QueuedTask> tasks_queued_by(const Geometry& geometry, const RegisterWrite& write) {
  std::vector<QueuedTask> tasks;
  const DmaRegisters& dma = dma_at(geometry, write.tile);
  if (write.offset_of(write.words.size()).value <= dma.control_base) return tasks;
  for (const DmaDirection direction : dma_directions) {
    for (DmaChannel channel{.direction = direction}; channel.number < dma.channels; ++channel.number) {
      const Offset queue = dma.start_queue(channel);
      if (queue < write.offset || queue >= write.offset_of(write.words.size())) continue;
      const std::uint32_t word = write.words[(queue.value - write.offset.value) / 4] & write.mask;
      tasks.push_back({.tile = write.tile,
                       .channel = channel,
                       .descriptor = static_cast<std::uint8_t>(dma.queue_descriptor.get(word)),
                       .runs = DmaRegisters::queue_repeat.get(word) + 1,
                       .sends_token = DmaRegisters::queue_issue_token.is_set(word)});
    }
  }
  return tasks;
}

std::optional<std::uint8_t> descriptor_at(const Geometry& geometry, Tile tile, Offset offset) {
  const DmaRegisters& dma = dma_at(geometry, tile);
  if (offset < dma.descriptor(0, 0) || offset >= dma.descriptor(dma.descriptors, 0)) return std::nullopt;
  return static_cast<std::uint8_t>((offset.value - dma.descriptor_base) / dma.descriptor_stride);
}

std::optional<StoredDescriptor> stored_descriptor(const RegisterImage& image, const Geometry& geometry, Tile tile,
                                                  unsigned id) {
  const DmaRegisters& dma = dma_at(geometry, tile);
  if (id >= dma.descriptors) return std::nullopt;
  // A field is known if it reads the same whether the unknown words are all zeros or all ones.
  DescriptorWords zeros{};
  DescriptorWords ones{};
  bool is_written = false;
  for (unsigned word = 0; word < dma.descriptor_words; ++word) {
    const Offset offset = dma.descriptor(id, word);
    const std::optional<std::uint32_t> known = image.known(tile, offset);
    const bool is_unknown = !known && image.is_unknown(tile, offset);
    is_written = is_written || known || is_unknown;
    zeros.at(word) = known.value_or(0);
    ones.at(word) = is_unknown ? UINT32_MAX : zeros.at(word);
  }
  if (!is_written) return std::nullopt;
  const Descriptor low = decode_descriptor(geometry.generation, geometry.kind_of(tile), zeros);
  if (zeros == ones) return StoredDescriptor{.value = low};
  const Descriptor high = decode_descriptor(geometry.generation, geometry.kind_of(tile), ones);
  return StoredDescriptor{.value = low,
                          .address_is_known = low.byte_address == high.byte_address,
                          .length_is_known = low.words == high.words,
                          .links_are_known = low.next == high.next && low.valid == high.valid &&
                                             low.acquire == high.acquire && low.release == high.release};
}

DescriptorChain chain_from(const RegisterImage& image, const Geometry& geometry, Tile tile, unsigned first) {
  DescriptorChain chain;
  std::uint64_t bytes = 0;
  for (std::optional<std::uint8_t> id = static_cast<std::uint8_t>(first); id;) {
    chain.loops = std::ranges::count(chain.ids, *id) != 0;
    if (chain.loops) break;
    const std::optional<StoredDescriptor> stored = stored_descriptor(image, geometry, tile, *id);
    if (!stored) return chain;
    chain.ids.push_back(*id);
    if (!stored->length_is_known || !stored->links_are_known || !stored->value.valid) return chain;
    bytes += std::uint64_t{4} * stored->value.words;
    id = stored->value.next;
  }
  chain.bytes = bytes;
  return chain;
}

std::optional<InTile> lock_named_by(const Geometry& geometry, Tile tile, std::uint8_t lock) {
  if (geometry.kind_of(tile) != TileKind::memory) return InTile{.tile = tile, .index = lock};
  return among_neighbours(geometry, tile, lock, memory_tile_own_lock);
}

std::optional<InTile> memory_named_by(const Geometry& geometry, Tile tile, std::uint64_t address) {
  if (geometry.kind_of(tile) == TileKind::interface) return std::nullopt;
  if (geometry.kind_of(tile) == TileKind::core)
    return InTile{.tile = tile, .index = static_cast<std::uint32_t>(address)};
  return among_neighbours(geometry, tile, address, memory_tile_own_address);
}

}  // namespace aieutil::compiled
