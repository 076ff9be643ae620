#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/model/event_network.hpp"

namespace aieutil::sim {

/// A core or one end of a stream: whatever may wait for a lock.
using ActorId = Strong<struct ActorIdTag, std::uint32_t>;

/// The locks of all tiles, with their events. Lock numbers are the tile's own.
class Locks {
 public:
  Locks(const TileArray& array, EventNetwork& network);

  /// A channel that takes a lock, and how it stands among the others that do.
  struct Share {
    std::uint8_t lock = 0;
    ActorId actor;
    std::uint8_t takes = 1;
    /// How many more turns it has had than the channel with the fewest.
    std::uint32_t ahead = 0;
    bool holds_back = false;
    bool may_go_ahead = false;

    friend bool operator==(const Share&, const Share&) = default;
    static void saved(auto& self, auto& archive) {
      archive(self.lock, self.actor, self.takes, self.ahead, self.holds_back, self.may_go_ahead);
    }
  };
  struct Moment {
    std::vector<std::uint8_t> values;
    std::vector<Share> shares;

    friend bool operator==(const Moment&, const Moment&) = default;
  };

  /// If that fails, `actor` is in `woken` after the lock's next change.
  [[nodiscard]] bool acquire(Tile tile, LockStep step, ActorId actor);
  /// Tells that a channel takes a lock. Those that take the same one then take turns: none gets what is due to one
  /// that has had fewer. True if there are several.
  bool share(Tile tile, LockStep step, ActorId actor);
  /// For when nothing else can move: wakes a channel that held back, and lets it have its lock. False if none did.
  [[nodiscard]] bool let_one_go_ahead();
  void release(Tile tile, LockStep step);
  /// The same, by a DMA channel that has filled a buffer.
  void release_filled(Tile tile, LockStep step);
  /// Whether that happened at the start of the next cycle.
  [[nodiscard]] bool was_just_filled(Tile tile, unsigned lock) const;
  /// As `DmaRegisters::lock_value` shows it.
  void set(Tile tile, unsigned lock, std::uint8_t value);

  /// Both ignore any register but a lock's value; `write` says whether it was one.
  [[nodiscard]] std::optional<std::uint32_t> read(Tile tile, Offset offset) const;
  bool write(Tile tile, Offset offset, std::uint32_t value);

  /// Reads the event selectors anew, and forgets who waits.
  void rewire();

  /// As before any configuration.
  void clear();
  [[nodiscard]] Moment moment() const;

  std::vector<ActorId> woken;

  static void saved(auto& self, auto& archive) {
    for (auto& tile : self.tiles_) {
      for (auto& value : tile.values) archive(value);
      archive(tile.shares);
    }
  }

 private:
  struct Selector {
    std::uint8_t lock = 0;
    std::uint8_t value = 0;
  };
  struct TileLocks {
    UnitIndex unit;
    EventId first_event;
    /// Those that hardware has. On the first generation they are binary; private locks follow them, and always count.
    std::uint8_t count = 0;
    std::vector<std::uint8_t> values;
    std::vector<Selector> selectors;
    std::vector<std::pair<std::uint8_t, ActorId>> waiting;
    std::vector<Share> shares;
    /// A bit for each lock that has several of them.
    std::uint64_t shared = 0;
    /// The locks whose buffers were filled in the cycle `filled_in`, a bit for each.
    std::uint64_t filled = 0;
    CycleNumber filled_in = 0;
  };
  /// In the order of a selector's events.
  enum class Change : std::uint8_t { acquired_equal, acquired_at_least, released };

  [[nodiscard]] bool is_binary(const TileLocks& locks, unsigned lock) const;
  [[nodiscard]] static bool take_turn(TileLocks& locks, unsigned lock, ActorId actor, bool is_free);
  void wake(TileLocks& locks, unsigned lock);
  void announce(const TileLocks& locks, unsigned lock, Change change);
  void show_values(const TileLocks& locks);

  const TileArray& array_;
  EventNetwork& network_;
  std::vector<TileLocks> tiles_;
};

}  // namespace aieutil::sim
