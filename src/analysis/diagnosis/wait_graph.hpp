#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/diagnosis/dataflow.hpp"
#include "model/activity.hpp"

namespace aieutil::diagnosis {

// No register says which lock a core waits for. But a DMA channel's descriptors and the values of their locks show
// whether the core has one of that channel's buffers, and so whether it could be waiting for the channel.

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

enum class ActorKind : std::uint8_t { core, channel, port };

enum class Condition : std::uint8_t {
  /// It works, has changed, or cannot be read.
  moving,
  /// For other actors.
  waiting,
  /// For the host or the programmable logic, which may yet act.
  waits_outside,
  /// A core that the host has yet to start.
  not_started,
  /// A core that has finished, or a channel or port that has no task.
  ended,
  halted,
};

/// A position in `WaitGraph`.
using ActorIndex = std::size_t;

struct Wait {
  ActorIndex on = 0;
  /// "lock 1 of (10,3)", "the stream".
  std::string through;
};

/// A core, a DMA channel or an interface port, and what it waits for.
struct Actor {
  ActorKind kind = ActorKind::core;
  Tile tile;
  /// Of a channel, or of a port that has a DMA.
  std::optional<DmaChannel> channel;
  std::optional<StageIndex> stage;
  /// "S2MM 0 of (10,3)", or the stage's name.
  std::string name;
  Condition condition = Condition::moving;
  /// For an actor that waits for no core or channel, what it waits for instead: "data from the programmable logic".
  std::string reason;
  /// The lock that it waits for, given an `Insight`.
  std::optional<TileLock> lock;
  /// Every actor that could free it. It is stuck only if all of these are.
  std::vector<ActorIndex> helpers;
  /// Those of them that the registers point to. Several mean that the registers do not tell which.
  std::vector<Wait> waits;
  /// Something that no register shows could free it too.
  bool open_to_outside = false;
  /// It has data that it cannot pass on, has received part of a buffer, or is a transfer that the host waits for.
  bool has_unfinished_work = false;
  /// A port whose words nothing counted, so that it may be slow rather than stopped.
  bool may_be_slow = false;
  /// A core that has never passed anything on.
  bool never_delivered = false;
};

using WaitGraph = std::vector<Actor>;

/// The reason of an actor that is stalled on a stream which no route has.
constexpr std::string_view unrouted_stream = "a stream whose other end was not found";

/// The actors as they are in `after`. One whose tile has changed since `before` is moving.
[[nodiscard]] WaitGraph build_wait_graph(const status::ArraySnapshot& before, const status::ArraySnapshot& after,
                                         const status::Routes& routes, const Design& design, const Dataflow& flow);

/// What a core does with locks, which no register shows.
struct CoreLocks {
  std::optional<TileLock> awaited;
  std::vector<TileLock> released;
  bool may_release_others = false;
};
/// What a simulator knows of an array that has stopped for good, beyond its registers.
using Insight = std::map<Tile, CoreLocks>;

/// Nothing moves, each wait for a lock is known, and the host's memory is never what a transfer waits for.
[[nodiscard]] WaitGraph build_wait_graph(const status::ArraySnapshot& snapshot, const status::Routes& routes,
                                         const Design& design, const Dataflow& flow, const Insight& insight);

}  // namespace aieutil::diagnosis
