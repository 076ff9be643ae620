#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "sim/model/event_network.hpp"

namespace aieutil::sim {

/// Where the words that enter a switch port go, going by the switch registers.
struct SwitchPath {
  /// All that they pass, from the first.
  std::vector<TilePort> ports;
  /// The master ports by which they leave the switches.
  std::vector<TilePort> exits;
  /// Some branch leads nowhere, which holds up all of them.
  bool is_broken = false;
};

/// Words without a `packet_id` pass circuits only.
[[nodiscard]] SwitchPath follow_switches(const TileArray& array, TilePort start, std::optional<unsigned> packet_id);

/// The event selectors that watch any of some ports.
class PortTaps {
 public:
  PortTaps() = default;
  PortTaps(const TileArray& array, std::span<const TilePort> ports);

  /// `state` is idle, running or stalled.
  void show(EventNetwork& network, PortState state) const;
  void raise_tlast(EventNetwork& network) const;
  [[nodiscard]] bool empty() const { return taps_.empty(); }

  /// Makes every selector of the array show an idle port.
  static void show_all_idle(const TileArray& array, EventNetwork& network);

 private:
  struct Tap {
    UnitIndex unit;
    /// By `PortState`, and the three levels together.
    std::array<EventSet, 4> events;
    EventSet levels;

    void add(const EventTable& table, unsigned selector);
  };

  std::vector<Tap> taps_;
};

}  // namespace aieutil::sim
