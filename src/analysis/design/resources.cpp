#include <algorithm>

#include "analysis/design/array_state.hpp"
#include "arch/module_registers.hpp"
#include "base/lists.hpp"

namespace aieutil::overview {
namespace {

using ByteRanges = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

/// The bytes below `limit` that any of the ranges covers.
std::uint32_t bytes_covered(ByteRanges ranges, std::uint64_t limit) {
  std::ranges::sort(ranges);
  std::uint64_t covered = 0;
  std::uint64_t reached = 0;
  for (const auto& [start, stated_end] : ranges) {
    const std::uint64_t end = std::min(stated_end, limit);
    if (end <= std::max(start, reached)) continue;
    covered += end - std::max(start, reached);
    reached = end;
  }
  return static_cast<std::uint32_t>(covered);
}

std::optional<LockUse> lock_use(const Geometry& geometry, Tile tile, const std::optional<LockStep>& step) {
  if (!step) return std::nullopt;
  // One beyond the array's edge is shown as the descriptor numbers it.
  const compiled::InTile lock =
      compiled::lock_named_by(geometry, tile, step->lock).value_or(compiled::InTile{tile, step->lock});
  return LockUse{.tile = lock.tile, .lock = static_cast<std::uint8_t>(lock.index), .value = step->value};
}

std::vector<BufferDescriptor> descriptors_of(const ArrayState& state) {
  std::vector<BufferDescriptor> descriptors;
  descriptors.reserve(state.descriptors().size());
  for (const auto& [key, stored] : state.descriptors()) {
    const Descriptor& value = stored.value;
    BufferDescriptor shown{.tile = key.first, .id = key.second, .is_whole = stored.links_are_known};
    if (stored.length_is_known) shown.bytes = std::uint64_t{4} * value.words;
    if (stored.address_is_known) {
      shown.address = value.byte_address;
      const auto start = compiled::memory_named_by(state.geometry(), shown.tile, value.byte_address);
      if (start) shown.name = state.names().of_buffer(start->tile, start->index);
    }
    if (stored.links_are_known) {
      shown.acquire = lock_use(state.geometry(), shown.tile, value.acquire);
      shown.release = lock_use(state.geometry(), shown.tile, value.release);
      shown.next = value.next;
    }
    descriptors.push_back(std::move(shown));
  }
  return descriptors;
}

/// Those that are set, declared, or named by a descriptor.
std::vector<Lock> locks_of(const ArrayState& state, const std::vector<BufferDescriptor>& descriptors) {
  std::map<NumberInTile, std::uint32_t> values = state.initial_locks();
  for (const BufferDescriptor& descriptor : descriptors) {
    for (const std::optional<LockUse>& use : {descriptor.acquire, descriptor.release}) {
      if (use) values.emplace(NumberInTile{use->tile, use->lock}, 0);
    }
  }
  if (const DeclaredLayout* layout = state.names().layout()) {
    for (const DeclaredLock& lock : layout->locks) {
      if (state.geometry().contains(lock.tile)) values.emplace(NumberInTile{lock.tile, lock.lock}, 0);
    }
  }
  const bool are_written = state.geometry().traits().has_counting_locks;
  return transformed(values, [&](const auto& entry) {
    const auto [tile, lock] = entry.first;
    return Lock{tile, lock, are_written ? std::optional(entry.second) : std::nullopt,
                state.names().of_lock(tile, lock)};
  });
}

std::optional<CascadeSides> cascade_of(const ArrayState& state, Tile tile) {
  constexpr Offset accumulator_control{0x36060};
  constexpr Field from_west = bit(0);
  constexpr Field to_east = bit(1);
  const std::optional<std::uint32_t> word = state.image().known(tile, accumulator_control);
  if (!word || state.geometry().traits().mirrors_even_rows) return std::nullopt;
  return CascadeSides{.input = from_west.is_set(*word) ? PortKind::west : PortKind::north,
                      .output = to_east.is_set(*word) ? PortKind::east : PortKind::south};
}

/// Between neighbours that are both set up for it.
std::vector<Cascade> cascades_of(const std::vector<Core>& cores) {
  std::vector<Cascade> cascades;
  for (const Core& core : cores) {
    if (!core.cascade) continue;
    const bool goes_east = core.cascade->output == PortKind::east;
    const Tile next =
        tile_at(core.tile.column.value + (goes_east ? 1U : 0U), core.tile.row.value - (goes_east ? 0U : 1U));
    const Core* receiver = find_by(cores, next, &Core::tile);
    if (receiver != nullptr && receiver->cascade && (receiver->cascade->input == PortKind::west) == goes_east) {
      cascades.push_back({.source = core.tile, .destination = next});
    }
  }
  return cascades;
}

std::vector<Core> cores_of(const ArrayState& state, const std::vector<Tile>& tiles) {
  std::vector<Core> cores;
  for (const Tile tile : tiles) {
    if (state.geometry().kind_of(tile) != TileKind::core) continue;
    const std::uint32_t program_bytes = state.image().program_bytes(tile);
    const bool is_enabled = CoreRegisters::enabled.is_set(
        state.image().value(tile, core_registers_of(state.geometry().generation).control));
    if (program_bytes == 0 && !is_enabled) continue;
    Core core = state.names().core(tile);
    core.program_bytes = program_bytes;
    core.is_enabled = is_enabled;
    core.cascade = cascade_of(state, tile);
    cores.push_back(std::move(core));
  }
  return cores;
}

std::map<Tile, ByteRanges> buffers_of(const ArrayState& state, Setup& setup) {
  std::map<Tile, ByteRanges> buffers;
  const DeclaredLayout* layout = state.names().layout();
  setup.has_declared_buffers =
      layout != nullptr && !layout->buffers.empty() &&
      std::ranges::all_of(layout->buffers, [](const auto& each) { return each.bytes.has_value(); });
  if (setup.has_declared_buffers) {
    for (const DeclaredBuffer& buffer : layout->buffers) {
      buffers[buffer.tile].emplace_back(buffer.address, std::uint64_t{buffer.address} + buffer.bytes.value_or(0));
    }
    return buffers;
  }
  for (const BufferDescriptor& descriptor : setup.descriptors) {
    if (!descriptor.address || !descriptor.bytes) continue;
    const auto start = compiled::memory_named_by(state.geometry(), descriptor.tile, *descriptor.address);
    if (start) buffers[start->tile].emplace_back(start->index, start->index + *descriptor.bytes);
  }
  return buffers;
}

unsigned streams_leaving(const ArrayState& state, Tile tile, PortKind side) {
  const SwitchRegisters& ports = switch_of(state.geometry().generation, state.geometry().kind_of(tile));
  unsigned streams = 0;
  for (unsigned number = 0; number < ports.count(PortRole::master, side); ++number) {
    const Offset offset = ports.configuration(PortRole::master, ports.index_of(master_port(side, number)).value());
    if (SwitchRegisters::enable.is_set(state.image().value(tile, offset))) ++streams;
  }
  return streams;
}

std::vector<TileUse> tile_uses(const ArrayState& state, const std::vector<Tile>& written, Setup& setup) {
  const Geometry& geometry = state.geometry();
  std::map<Tile, TileUse> uses;
  for (auto& [tile, ranges] : buffers_of(state, setup)) {
    if (!geometry.contains(tile)) continue;
    uses[tile].memory_bytes.used = bytes_covered(std::move(ranges), geometry.data_memory_bytes(geometry.kind_of(tile)));
  }
  for (const Lock& lock : setup.locks) ++uses[lock.tile].locks.used;
  for (const BufferDescriptor& descriptor : setup.descriptors) ++uses[descriptor.tile].descriptors.used;
  for (const Core& core : setup.cores) uses[core.tile].program_bytes.used = core.program_bytes.value_or(0);
  for (const Flow& flow : setup.flows) {
    for (const Tile tile : flow.route) uses.try_emplace(tile);
    if (flow.source.kind == EndKind::control) continue;
    uses[flow.source.tile].is_end = true;
    if (flow.destination.kind != EndKind::nothing) uses[flow.destination.tile].is_end = true;
  }
  for (const Tile tile : written) {
    if (geometry.kind_of(tile) != TileKind::interface || !uses.contains(tile)) continue;
    const DmaRegisters& dma = dma_of(geometry.generation, TileKind::interface);
    std::uint32_t& used = uses[tile].descriptors.used = 0;
    for (unsigned id = 0; id < dma.descriptors; ++id) {
      const auto stored = compiled::stored_descriptor(state.image(), geometry, tile, id);
      if (stored && stored->value.valid) ++used;
    }
  }
  std::vector<TileUse> tiles;
  tiles.reserve(uses.size());
  for (auto& [tile, use] : uses) {
    use.tile = tile;
    use.kind = geometry.kind_of(tile);
    const DmaRegisters& dma = dma_of(geometry.generation, use.kind);
    use.memory_bytes.capacity = geometry.data_memory_bytes(use.kind);
    use.locks.capacity = dma.locks;
    use.descriptors.capacity = dma.descriptors;
    use.program_bytes.capacity = use.kind == TileKind::core ? program_memory_bytes : 0;
    use.south = use.kind == TileKind::interface ? 0 : streams_leaving(state, tile, PortKind::south);
    use.west = streams_leaving(state, tile, PortKind::west);
    use.north = streams_leaving(state, tile, PortKind::north);
    use.east = streams_leaving(state, tile, PortKind::east);
    tiles.push_back(use);
  }
  return tiles;
}

}  // namespace

void add_resources(const ArrayState& state, Setup& setup) {
  const std::vector<Tile> written = state.image().tiles();
  setup.descriptors = descriptors_of(state);
  setup.locks = locks_of(state, setup.descriptors);
  setup.cores = cores_of(state, written);
  setup.cascades = cascades_of(setup.cores);
  setup.tiles = tile_uses(state, written, setup);
}

}  // namespace aieutil::overview
