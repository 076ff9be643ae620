#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "array/switch_map.hpp"
#include "sim/model/event_network.hpp"

namespace aieutil::sim {

/// Words without a `packet_id` pass circuits only.
[[nodiscard]] inline SwitchPath follow_switches(const TileArray& array, TilePort start,
                                                std::optional<unsigned> packet_id) {
  return SwitchMap(array, array.geometry(), [&](Tile tile) { return array.has_clock(tile); }).path_of(start, packet_id);
}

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
