#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "driver/driver.hpp"
#include "measure/staging/staging.hpp"
#include "model/plan.hpp"

namespace aieutil {

[[nodiscard]] constexpr Unit interface_at(unsigned column) { return {tile_at(column, 0), Module::interface}; }

/// An event as some unit sees it, or why that unit cannot have it.
struct RoutedEvent {
  std::optional<EventId> id;
  /// Without an id: a clause for a diagnostic, such as "all 8 port selectors are in use".
  std::string reason;
};

/// A signal that several units see in the same cycle, give or take its travel.
struct Broadcast {
  /// The event that each of the units sees. Empty if there is a reason.
  std::map<Unit, EventId> events;
  std::string reason;
};

/// Makes events mean what a plan intends, and brings them to the units that count or trace them. Use one router for
/// each configuration: asking twice for the same port, channel or broadcast takes it once.
///
/// Port selectors and broadcast channels are reserved. Channel selectors, edge detectors and group masks cannot be, so
/// one is changed only if nothing refers to it, and shared if it is already set as wanted.
class EventRouter {
 public:
  explicit EventRouter(Staging& staging) : staging_(staging), driver_(staging, staging.geometry()) {}

  /// The event to count or trace in `unit`.
  [[nodiscard]] RoutedEvent route(Unit unit, const PlannedEvent& event);
  /// Carries an event of a core tile's other module to `unit`, by a broadcast that stays within the tile.
  [[nodiscard]] RoutedEvent carry_across_tile(Unit unit, EventId event);
  /// Sends an event of any unit to `units`, by broadcasts that run down to the interface row, along it and up each
  /// column, and are blocked everywhere else.
  [[nodiscard]] Broadcast broadcast(Unit origin, EventId event, std::span<const Unit> units);
  /// An event that only the host raises, and to which nothing else listens.
  [[nodiscard]] RoutedEvent take_user_event(Unit unit);

 private:
  using EventSet = std::bitset<256>;

  [[nodiscard]] RoutedEvent select(Unit unit, const PlannedEvent& event);
  [[nodiscard]] RoutedEvent select_port(Unit unit, PortEvent event, std::optional<SwitchPort> port);
  [[nodiscard]] RoutedEvent select_channel(Unit unit, EventId event, DmaChannel channel);
  [[nodiscard]] RoutedEvent select_members(Unit unit, EventId group, std::optional<std::uint32_t> members);
  [[nodiscard]] RoutedEvent select_edge(Unit unit, const PlannedEvent& event);
  [[nodiscard]] bool claim(Tile tile, RegisterField place, std::uint32_t value, bool in_use);
  /// The events that the unit's counters, trace unit and event logic referred to when this router first looked.
  [[nodiscard]] const EventSet& referenced(Unit unit);

  // event_broadcasts.cpp
  [[nodiscard]] std::optional<std::uint8_t> take_channel(std::span<const Unit> units);
  void open_only(Unit unit, BroadcastSwitch which, unsigned channel, std::span<const Side> sides);
  void open_column(std::span<const Unit> column, unsigned channel, Side towards);
  [[nodiscard]] RoutedEvent carry_down(Unit origin, EventId event);
  [[nodiscard]] RoutedEvent carry_along_row(Unit origin, EventId event, ArrayColumn west, ArrayColumn east);

  Staging& staging_;
  Driver driver_;
  std::map<Unit, EventSet> referenced_;
  std::map<TilePort, std::uint8_t> port_selectors_;
  std::map<std::pair<Unit, EventId>, EventId> carried_;
  /// The register and lowest bit of each unreserved setting that this configuration relies on.
  std::set<std::tuple<Tile, Offset, std::uint8_t>> claimed_;
};

/// Call this before `leaving` is undone or replaced while `staying` remains in force. Where both rely on one channel
/// selector, edge detector or group mask, putting it back becomes the duty of `staying`. Both are changed.
void hand_over_shared_settings(RegisterAccess& registers, const Geometry& geometry, Holdings& leaving,
                               Holdings& staying);

}  // namespace aieutil
