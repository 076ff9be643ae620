#pragma once

// What the parts of `set_up` share.

#include <map>

#include "measure/profile/poller.hpp"
#include "measure/staging/event_routing.hpp"

namespace aieutil::profile {

/// A profile while it is being staged.
struct CounterStager {
  explicit CounterStager(Staging& target) : staging(target), driver(target, target.geometry()), router(target) {}

  [[nodiscard]] CountingUnit& counting(Unit unit);
  /// Routes an event, and notes the selections behind it so that a change to them is noticed.
  [[nodiscard]] RoutedEvent route(Unit unit, const PlannedEvent& event);
  /// Notes that the unit's counts rely on what a field holds now.
  void expect(Unit unit, RegisterField place);
  /// Sets a counter's events, and zeroes it.
  void start_counter(Unit unit, std::uint8_t counter, CounterEvents events);

  Staging& staging;
  Driver driver;
  EventRouter router;
  std::map<Unit, CountingUnit> units;
};

/// How many watchpoints and lock selectors of a unit have been set for this profile, from the first on.
struct Armed {
  std::size_t watchpoints = 0;
  std::size_t locks = 0;
};

/// memory_watch.cpp. Warns, and arms none of a kind, if the application has set one of those needed.
[[nodiscard]] Armed arm(const MemoryWatch& watch, CounterStager& stager, Diagnostics& diagnostics);
/// The obstacle of a watchpoint or lock event for which nothing is armed.
[[nodiscard]] std::optional<Obstacle> check_armed(const PlannedEvent& event, const Armed& armed, Generation generation);

/// borrowed_counters.cpp. An interface tile has two counters, and often more ports. This moves the port events that
/// would have to take turns to spare counters of the nearest tiles in the row, by a broadcast for each.
void borrow_counters(Partition partition, CounterStager& stager, ProfileSetup& setup);

constexpr std::string_view too_late_for_latency =
    "the graph had already started, so the two ends would not time the same word; configure before it starts, or use "
    "'aieutil record'";

/// stopwatch_setup.cpp. Sets up and starts the two timing sets, and gives an obstacle to each entry that fails.
void set_up_stopwatches(const ProfilePlan& plan, CounterStager& stager, ProfileSetup& setup, Diagnostics& diagnostics);

}  // namespace aieutil::profile
