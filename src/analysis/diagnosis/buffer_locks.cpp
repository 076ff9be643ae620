#include <algorithm>
#include <cstdlib>

#include "analysis/diagnosis/wait_graph.hpp"

namespace aieutil::diagnosis {
namespace {

std::optional<TileLock> locate_lock(const Geometry& geometry, Tile tile, const std::optional<LockStep>& step) {
  if (!step) return std::nullopt;
  if (geometry.kind_of(tile) != TileKind::memory) return TileLock{.tile = tile, .number = step->lock};
  const unsigned column = tile.column.value + step->lock / unsigned{memory_tile_own_lock} - 1;
  return TileLock{.tile = tile_at(column, tile.row.value), .number = step->lock % unsigned{memory_tile_own_lock}};
}

int lock_value(const status::TileState& tile, const LockStep& step) {
  return step.lock < tile.locks.size() ? tile.locks[step.lock] : 0;
}

/// Each buffer has a lock of its own, and the channel leaves it free with the value that the core asks for.
bool has_flagged_buffer(const status::TileState& tile, const std::vector<Descriptor>& ring, bool holds_current) {
  for (std::size_t at = holds_current ? 1 : 0; at < ring.size(); ++at) {
    if (!ring[at].release) continue;
    const int state = lock_value(tile, *ring[at].release);
    if (state % 2 == 1 || state / 2 == ring[at].release->value) return true;
  }
  return false;
}

/// One lock counts the buffers that the channel may take and one those that the core may. The core has the rest.
bool has_counted_buffer(const status::TileState& tile, const std::vector<Descriptor>& ring, bool holds_current) {
  const Descriptor& current = ring.front();
  if (lock_value(tile, *current.release) > 0) return true;
  const int waiting = lock_value(tile, *current.acquire) / std::max(1, std::abs(current.acquire->value));
  return waiting + (holds_current ? 1 : 0) < std::ssize(ring);
}

}  // namespace

Supply supply_of(const Geometry& geometry, const status::TileState& tile, const status::ChannelState& channel) {
  const std::vector<Descriptor> ring = descriptors_of(geometry, tile.tile, channel);
  if (ring.empty() || tile.locks.empty()) return Supply::unknown;
  if (!ring.front().acquire || !ring.front().release) return Supply::unrelated;
  const bool holds_current =
      channel_view(geometry, tile.tile, channel).activity != status::ChannelActivity::waits_for_lock;
  const bool available =
      (geometry.traits().has_counting_locks ? has_counted_buffer : has_flagged_buffer)(tile, ring, holds_current);
  return available ? Supply::available : Supply::missing;
}

std::optional<TileLock> lock_taken(const Geometry& geometry, Tile tile, const status::ChannelState& channel) {
  const std::vector<Descriptor> ring = descriptors_of(geometry, tile, channel);
  return ring.empty() ? std::nullopt : locate_lock(geometry, tile, ring.front().acquire);
}

std::optional<TileLock> lock_given(const Geometry& geometry, Tile tile, const status::ChannelState& channel) {
  const std::vector<Descriptor> ring = descriptors_of(geometry, tile, channel);
  return ring.empty() ? std::nullopt : locate_lock(geometry, tile, ring.front().release);
}

bool may_give(const Geometry& geometry, Tile tile, const status::ChannelState& channel, TileLock lock) {
  const auto gives = [&](const Descriptor& descriptor) {
    return locate_lock(geometry, tile, descriptor.release) == lock;
  };
  return !channel.descriptors || std::ranges::any_of(descriptors_of(geometry, tile, channel), gives);
}

}  // namespace aieutil::diagnosis
