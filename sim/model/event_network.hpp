#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "sim/model/agenda.hpp"
#include "sim/model/event_unit.hpp"
#include "sim/model/tile_array.hpp"

namespace aieutil::sim {

/// Every module's event unit, and the broadcasts between them, which take no time.
class EventNetwork {
 public:
  explicit EventNetwork(const TileArray& array);

  [[nodiscard]] EventUnit& unit(UnitIndex index) { return members_[index.value]->unit; }
  /// Of all modules, gated or not.
  [[nodiscard]] const std::vector<UnitIndex>& indices() const { return indices_; }

  // Inputs for the next cycle.
  void set_levels(UnitIndex index, const EventSet& which, const EventSet& high) {
    if (unit(index).set_levels(which, high)) wake(index);
  }
  void pulse(UnitIndex index, const EventSet& events) {
    if (unit(index).pulse(events)) wake(index);
  }
  void wake(UnitIndex index);

  [[nodiscard]] CycleNumber next_cycle() const { return woken_.empty() ? agenda_.earliest() : 0; }
  /// Runs the cycle after `TileArray::now`, in the units that have anything to do in it.
  void run_cycle();
  /// An event between two cycles, with all that it sets off through broadcasts.
  void fire(UnitIndex index, EventId event);

  /// The units that have had a trace packet to send since this list was last emptied.
  std::vector<UnitIndex> senders;

  /// Call it when a broadcast's source or blocks change.
  void forget_reach() { reach_.clear(); }
  /// Call it after any register was written, before the next cycle.
  void rewire();

 private:
  struct Member {
    EventUnit unit;
    /// For each channel, how many modules drive it here; and the channels that this one drives.
    std::array<std::uint16_t, broadcast_channels> drivers{};
    EventUnit::Channels driven = 0;
    /// The channels that it only passes on, which `broadcast_reach` takes care of.
    EventUnit::Channels relayed = 0;
    bool woken = false;
    bool evaluated = false;
  };

  [[nodiscard]] const std::vector<UnitIndex>& reach(UnitIndex origin, unsigned channel);
  void evaluate(UnitIndex index);
  void drive(UnitIndex origin, unsigned channel, bool high);
  void commit(UnitIndex index);
  [[nodiscard]] bool is_heard_elsewhere(UnitIndex origin, EventId event);

  const TileArray& array_;
  std::vector<std::optional<Member>> members_;
  std::vector<UnitIndex> indices_;
  Agenda agenda_;
  std::vector<UnitIndex> woken_;
  std::vector<UnitIndex> evaluated_;
  std::map<std::pair<UnitIndex, unsigned>, std::vector<UnitIndex>> reach_;
};

/// The modules that see a channel when `origin` drives it, itself included, going by the block registers.
///
/// Each tile has a west and an east switch: a core tile's two modules, or switches A and B. A signal that travels
/// north or south also spreads sideways; one that travels sideways never turns. A module that drives a channel from
/// that same channel sends it on in all directions.
[[nodiscard]] std::vector<UnitIndex> broadcast_reach(const TileArray& array, Unit origin, unsigned channel);

/// A pass over a buffer in a tile's data memory.
struct MemoryAccess {
  Tile tile;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  bool writes = false;
  /// The side of the memory on which the core lies; nothing for the DMA.
  std::optional<Side> core_side;
};

/// Raises, once, each watchpoint of the tile that the access meets.
void raise_watchpoints(const TileArray& array, EventNetwork& network, const MemoryAccess& access);

}  // namespace aieutil::sim
