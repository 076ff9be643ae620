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

  /// If that fails, `actor` is in `woken` after the tile's next release.
  [[nodiscard]] bool acquire(Tile tile, LockStep step, ActorId actor);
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

  std::vector<ActorId> woken;

  static void fields(auto& self, auto& field) {
    for (auto& tile : self.tiles_) {
      for (auto& value : tile.values) field("value", value);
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
    std::vector<ActorId> waiting;
    /// The locks whose buffers were filled in the cycle `filled_in`, a bit for each.
    std::uint64_t filled = 0;
    CycleNumber filled_in = 0;
  };
  /// In the order of a selector's events.
  enum class Change : std::uint8_t { acquired_equal, acquired_at_least, released };

  [[nodiscard]] bool is_binary(const TileLocks& locks, unsigned lock) const;
  void announce(const TileLocks& locks, unsigned lock, Change change);
  void show_values(const TileLocks& locks);

  const TileArray& array_;
  EventNetwork& network_;
  std::vector<TileLocks> tiles_;
};

}  // namespace aieutil::sim
