#pragma once

// No register says which lock a core waits for. But a DMA channel's descriptors and the values of their locks show
// whether the core has one of that channel's buffers, and so whether it could be waiting for the channel.

#include <optional>

#include "model/activity.hpp"

namespace aieutil::diagnosis {

enum class Supply : std::uint8_t {
  /// The channel's descriptors use no lock.
  unrelated,
  /// The core has one of its buffers, or can take one.
  available,
  /// Neither: a core that needs one waits for the channel.
  missing,
  /// The descriptors or locks were not read.
  unknown,
};

[[nodiscard]] Supply supply_of(const Geometry& geometry, const status::TileState& tile,
                               const status::ChannelState& channel);

/// A lock as its own tile numbers it.
struct TileLock {
  Tile tile;
  unsigned number = 0;

  friend bool operator==(const TileLock&, const TileLock&) = default;
};

/// The lock that a channel's current descriptor acquires before its transfer, and the one that it releases after.
[[nodiscard]] std::optional<TileLock> lock_taken(const Geometry& geometry, Tile tile,
                                                 const status::ChannelState& channel);
[[nodiscard]] std::optional<TileLock> lock_given(const Geometry& geometry, Tile tile,
                                                 const status::ChannelState& channel);
/// Whether any of its descriptors releases `lock`; true too if they were not read.
[[nodiscard]] bool may_give(const Geometry& geometry, Tile tile, const status::ChannelState& channel, TileLock lock);

}  // namespace aieutil::diagnosis
