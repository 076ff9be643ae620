#include <algorithm>
#include <cstdlib>

#include "analysis/design/array_state.hpp"
#include "base/lists.hpp"

namespace aieutil::overview {

Names::Names(const Design& design, std::optional<std::size_t> configuration, bool begins)
    : design_(begins ? &design : nullptr) {
  if (configuration) layout_ = find_by(design.layouts, configuration, &DeclaredLayout::configuration);
  if (layout_ != nullptr) {
    for (const DeclaredLock& lock : layout_->locks) locks_.emplace(std::pair(lock.tile, lock.lock), lock.name);
    for (const DeclaredBuffer& buffer : layout_->buffers) {
      const Buffer named{.end = std::uint64_t{buffer.address} + buffer.bytes.value_or(1), .name = buffer.name};
      buffers_.emplace(std::pair(buffer.tile, buffer.address), named);
    }
  }
  if (!begins) return;
  for (const BufferName& symbol : design.buffer_names) {
    const Buffer named{.end = std::uint64_t{symbol.address} + symbol.bytes.value_or(1), .name = symbol.name};
    if (of_buffer(symbol.tile, symbol.address).empty()) buffers_.emplace(std::pair(symbol.tile, symbol.address), named);
  }
}

Tile Names::in_array(Tile own) const {
  return design_->geometry.platform == Platform::versal ? own : design_->in_array(own);
}

std::string Names::of_lock(Tile tile, std::uint8_t lock) const {
  const auto found = locks_.find({tile, lock});
  return found == locks_.end() ? "" : found->second;
}

std::string Names::of_buffer(Tile tile, std::uint32_t address) const {
  const auto after = buffers_.upper_bound({tile, address});
  if (after == buffers_.begin()) return "";
  const auto& [start, buffer] = *std::prev(after);
  return start.first == tile && address < buffer.end ? buffer.name : "";
}

std::string Names::of_end(const FlowEnd& end, DmaDirection direction) const {
  if (design_ == nullptr) return "";
  const DmaChannel channel{.direction = direction, .number = end.channel};
  const PortRole role = direction == DmaDirection::s2mm ? PortRole::master : PortRole::slave;
  const Tile tile = in_array(end.tile);
  for (const DesignPort& port : design_->ports) {
    const bool is_it = end.port == PortKind::dma
                           ? port.channel == channel
                           : !port.channel && port.stream == SwitchPort{role, end.port, end.channel};
    if (port.tile == tile && is_it) return port.name;
  }
  if (end.port != PortKind::dma) return "";
  for (const DesignBuffer& buffer : design_->buffers) {
    if (buffer.tile == tile && contains(buffer.channels, channel)) return buffer.name;
  }
  for (const ChannelName& named : design_->channel_names) {
    if (named.tile == end.tile && named.channel == channel) return named.name;
  }
  return "";
}

std::string Names::of_fifo(Tile producer, Tile consumer) const {
  if (layout_ == nullptr) return "";
  const auto leads_there = [&](const DeclaredFifo& fifo) {
    return fifo.producer == producer && contains(fifo.consumers, consumer);
  };
  if (std::ranges::count_if(layout_->fifos, leads_there) != 1) return "";
  return std::ranges::find_if(layout_->fifos, leads_there)->name;
}

Core Names::core(Tile tile) const {
  Core core{.tile = tile};
  if (design_ == nullptr) return core;
  core.name = name_at(*design_, in_array(tile));
  if (const CoreProgram* program = design_->program_at(in_array(tile))) core.functions = program->functions;
  return core;
}

std::vector<SharedFifo> Names::shared_fifos() const {
  std::vector<SharedFifo> fifos;
  if (design_ == nullptr) return fifos;
  for (const CoreDesign& core : design_->cores) {
    for (const CoreLink& link : core.links) {
      if (link.direction != Direction::output || link.channel || !link.peer) continue;
      const int distance = std::abs(link.peer->column.value - core.tile.column.value) +
                           std::abs(link.peer->row.value - core.tile.row.value);
      if (distance > 2 || design_->geometry.kind_of(*link.peer) != TileKind::core) continue;
      fifos.push_back({.producer = core.tile,
                       .consumer = *link.peer,
                       .name = link.name,
                       .buffers = link.buffers == 0 ? std::nullopt : std::optional(link.buffers)});
    }
  }
  return fifos;
}

}  // namespace aieutil::overview
