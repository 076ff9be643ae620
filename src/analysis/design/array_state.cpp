#include "analysis/design/array_state.hpp"

#include <algorithm>

namespace aieutil::overview {

ArrayState::ArrayState(const Geometry& geometry, const compiled::Configuration& configuration, Names names)
    : geometry_(geometry), names_(std::move(names)), image_(configuration) {
  for (const Tile tile : image_.tiles()) {
    const DmaRegisters& dma = dma_of(geometry_.generation, geometry_.kind_of(tile));
    for (std::uint8_t id = 0; id < dma.descriptors; ++id) {
      const std::optional<compiled::StoredDescriptor> stored = compiled::stored_descriptor(image_, geometry_, tile, id);
      if (stored && (stored->value.valid || !stored->links_are_known))
        descriptors_.emplace(NumberInTile{tile, id}, *stored);
    }
  }
  if (geometry_.traits().has_counting_locks) find_initial_locks(configuration);
  // Regrouping may have moved a start ahead of its descriptors.
  for (const compiled::RegisterWrite& write : configuration.writes) {
    for (const compiled::QueuedTask& task : compiled::tasks_queued_by(geometry_, write)) start(task);
  }
}

void ArrayState::find_initial_locks(const compiled::Configuration& configuration) {
  std::map<Tile, std::map<std::uint8_t, unsigned>> times_set;
  for (const compiled::RegisterWrite& write : configuration.writes) {
    const DmaRegisters& dma = dma_of(geometry_.generation, geometry_.kind_of(write.tile));
    const Offset end = write.offset_of(write.words.size());
    for (std::uint8_t lock = 0; lock < dma.locks && end.value > dma.lock_base; ++lock) {
      const Offset offset = dma.lock_value(lock).offset;
      if (offset >= write.offset && offset < end) ++times_set[write.tile][lock];
    }
  }
  for (const auto& [tile, locks] : times_set) {
    const DmaRegisters& dma = dma_of(geometry_.generation, geometry_.kind_of(tile));
    // A compiler may first clear every lock of a tile, which does not make them the design's.
    const bool clears_all = locks.size() == dma.locks;
    for (const auto& [lock, times] : locks) {
      const std::uint32_t value = image_.value(tile, dma.lock_value(lock));
      if (!clears_all || times > 1 || value != 0) initial_locks_[{tile, lock}] = value;
    }
  }
}

void ArrayState::apply(const compiled::RegisterWrite& write) {
  image_.apply(write);
  for (const compiled::QueuedTask& task : compiled::tasks_queued_by(geometry_, write)) start(task);
}

void ArrayState::apply(const compiled::AddressPatch& patch) {
  if (const auto id = compiled::descriptor_at(geometry_, patch.tile, patch.offset)) {
    arguments_[{patch.tile, *id}] = patch.argument;
  }
}

void ArrayState::start(const compiled::QueuedTask& task) {
  ChannelWork& work = channels_[{task.tile, task.channel}];
  const compiled::DescriptorChain chain = compiled::chain_from(image_, geometry_, task.tile, task.descriptor);
  std::set<std::uint64_t> addresses;
  std::uint64_t largest = 0;
  for (const std::uint8_t id : chain.ids) {
    const compiled::StoredDescriptor stored = compiled::stored_descriptor(image_, geometry_, task.tile, id).value();
    if (geometry_.kind_of(task.tile) != TileKind::interface) descriptors_.emplace(NumberInTile{task.tile, id}, stored);
    if (!work.first_buffer && stored.address_is_known) {
      work.first_buffer = compiled::memory_named_by(geometry_, task.tile, stored.value.byte_address);
    }
    if (stored.value.packet) work.packet_ids |= 1U << stored.value.packet->id;
    work.labels_all = work.labels_all && stored.value.packet;
    if (const auto patched = arguments_.find({task.tile, id}); patched != arguments_.end()) {
      work.arguments.insert(patched->second);
    }
    addresses.insert(stored.value.byte_address);
    largest = std::max(largest, std::uint64_t{4} * stored.value.words);
  }
  if (work.tasks++ == 0) {
    work.buffers = {.count = addresses.size(), .bytes = chain.bytes ? std::optional(largest) : std::nullopt};
  }
  const bool ends = work.bytes && chain.bytes && !chain.loops;
  work.bytes = ends ? std::optional(*work.bytes + *chain.bytes * task.runs) : std::nullopt;
}

}  // namespace aieutil::overview
