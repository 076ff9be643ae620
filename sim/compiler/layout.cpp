#include "sim/compiler/layout.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace aieutil::sim {
namespace {

constexpr std::uint32_t buffer_alignment = 32;

std::uint32_t aligned(std::uint64_t bytes) {
  return static_cast<std::uint32_t>((bytes + buffer_alignment - 1) / buffer_alignment * buffer_alignment);
}

}  // namespace

void Layout::Recorder::mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) {
  std::uint32_t& held = values[{tile, offset}];
  held = (held & ~mask) | (value & mask);
  binary.writes.push_back({.tile = tile, .offset = offset, .mask = mask, .value = value});
}

Layout::Layout(const Workload& workload) : workload_(workload), driver_(recorder_, workload.board->geometry) {
  binary().image = {.geometry = geometry(),
                    .clock = workload.clock,
                    .iterations = workload.iterations,
                    .top_rows = std::vector<AbsoluteRow>(geometry().columns),
                    .faults = workload.faults};
}

void Layout::ungate(Tile tile) {
  if (has_clock(tile)) return;
  binary().image.top_rows[tile.column.value] =
      geometry().traits().column_clock_register != 0 ? tile_at(0, geometry().rows - 1U).row : tile.row;
}

std::uint32_t Layout::take_memory(Tile tile, std::uint64_t bytes, const Edge& edge) {
  const Span span = take_spare_memory(tile, bytes);
  if (span.bytes < bytes) {
    workload_.refuse(edge, "words",
                     fmt::format("needs {} for its buffers, and tile {} has {} left; use fewer words or less depth",
                                 format_bytes(bytes), to_string(tile), format_bytes(span.bytes)));
  }
  return span.address;
}

Layout::Span Layout::take_spare_memory(Tile tile, std::uint64_t bytes) {
  std::uint32_t& taken = taken_[tile].bytes;
  const std::uint32_t left = geometry().data_memory_bytes(geometry().kind_of(tile)) - taken;
  const Span span{.address = taken, .bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(bytes, left))};
  taken += aligned(span.bytes);
  return span;
}

std::uint8_t Layout::take_locks(Tile tile, unsigned count, const Edge& edge) {
  unsigned& taken = taken_[tile].locks;
  const unsigned left = driver_.dma(tile).locks - taken;
  if (count > left) {
    workload_.refuse(edge, "depth",
                     fmt::format("needs {}, and tile {} has {} left", count_of(count, "lock"), to_string(tile), left));
  }
  return static_cast<std::uint8_t>(std::exchange(taken, taken + count));
}

std::uint8_t Layout::take_private_locks(Tile tile, unsigned count) {
  unsigned& taken = taken_[tile].private_locks;
  return static_cast<std::uint8_t>(first_private_lock + std::exchange(taken, taken + count));
}

DmaChannel Layout::take_channel(Tile tile, DmaDirection direction, const Edge& edge) {
  unsigned& taken = taken_[tile].channels.at(static_cast<std::size_t>(direction));
  if (taken == driver_.dma(tile).channels) {
    const bool in_core = geometry().kind_of(tile) == TileKind::core;
    workload_.refuse(edge, direction == DmaDirection::s2mm ? "to" : "from",
                     fmt::format("needs a DMA channel, and all {} {} channels of tile {} are taken{}", taken,
                                 to_upper(name_of(direction)), to_string(tile),
                                 in_core ? "; send it via 'shared', 'stream' or 'cascade'" : ""));
  }
  return {.direction = direction, .number = static_cast<std::uint8_t>(taken++)};
}

SwitchPort Layout::take_core_stream(Tile tile, PortRole role, const Edge& edge) {
  unsigned& taken = taken_[tile].core_streams.at(static_cast<std::size_t>(role));
  if (taken == switch_of(geometry().generation, TileKind::core).count(role, PortKind::core)) {
    workload_.refuse(edge, "via",
                     fmt::format("needs a stream, and the core of tile {} has only {} {}", to_string(tile), taken,
                                 role == PortRole::master ? "in" : "out"));
  }
  return {.role = role, .kind = PortKind::core, .number = static_cast<std::uint8_t>(taken++)};
}

std::uint8_t Layout::take_descriptors(TileChannel where, std::size_t count, const Edge& edge) {
  const unsigned pools = geometry().kind_of(where.tile) == TileKind::memory ? 2 : 1;
  const unsigned pool = where.channel.number % pools;
  const unsigned pool_size = driver_.dma(where.tile).descriptors / pools;
  unsigned& taken = taken_[where.tile].descriptors.at(pool);
  if (count > pool_size - taken) {
    workload_.refuse(
        edge, "depth",
        fmt::format("needs {} for {}, and tile {} has {} left; use less depth", count_of(count, "descriptor"),
                    to_string(where.channel), to_string(where.tile), pool_size - taken));
  }
  return static_cast<std::uint8_t>(pool * pool_size + std::exchange(taken, taken + static_cast<unsigned>(count)));
}

void Layout::start_channel(TileChannel where, std::vector<Descriptor> chain, unsigned transfers, const Edge& edge) {
  const TileKind kind = geometry().kind_of(where.tile);
  if (const std::uint32_t most = most_descriptor_words(geometry().generation, kind); edge.words > most) {
    workload_.refuse(edge, "words", fmt::format("is longer than the {} words that one descriptor can move", most));
  }
  // Without tasks, the chain is a ring that runs for ever.
  const bool is_ring = !geometry().traits().has_dma_tasks;
  const std::uint8_t first = take_descriptors(where, chain.size(), edge);
  for (std::size_t index = 0; index < chain.size(); ++index) {
    const std::size_t next = (index + 1) % chain.size();
    if (next != 0 || is_ring) chain[index].next = static_cast<std::uint8_t>(first + next);
    driver_.write_descriptor(where.tile, static_cast<unsigned>(first + index), chain[index]);
  }
  driver_.enable_channel(where.tile, where.channel);
  driver_.queue_descriptor(where.tile, where.channel, first);
  binary().image.feeds.push_back({.port = {where.tile, port_of(geometry().generation, kind, where.channel)},
                                  .is_dma = true,
                                  .tasks = is_ring ? 1 : (workload_.iterations + transfers - 1) / transfers,
                                  .conflict_cycles = edge.bank_conflicts});
}

}  // namespace aieutil::sim
