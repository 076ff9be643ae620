// From a plan to counters: `set_up`.
#include <algorithm>

#include "base/text.hpp"
#include "measure/profile/counter_stager.hpp"
#include "measure/staging/remarks.hpp"
#include "model/event_list.hpp"

namespace aieutil::profile {
namespace {

using UnitEntries = std::vector<PlacedEntry*>;

/// The first event of every entry, then the second of every entry, and so on, so that a shortage falls on all alike.
void for_each_event_in_turn(const UnitEntries& entries, auto&& visit) {
  for (std::size_t rank = 0, visited = 1; visited != 0; ++rank) {
    visited = 0;
    for (PlacedEntry* entry : entries) {
      if (rank >= entry->placements.size()) continue;
      visit(entry->plan.events[rank], entry->placements[rank]);
      ++visited;
    }
  }
}

Placement place(Unit unit, const PlannedEvent& event, const Armed& armed, CounterStager& stager) {
  if (stager.staging.is_gated(unit.tile)) return {.obstacle = Obstacle{.reason = "the tile is clock-gated"}};
  if (std::optional<Obstacle> unarmed = check_armed(event, armed, stager.driver.geometry().generation)) {
    return {.obstacle = std::move(unarmed)};
  }
  RoutedEvent routed = stager.route(unit, event);
  if (!routed.id) return {.obstacle = Obstacle{.reason = std::move(routed.reason)}};
  // Entries that ask for the same thing share its counter.
  std::vector<EventId>& events = stager.counting(unit).events;
  const auto slot = static_cast<std::size_t>(std::ranges::find(events, *routed.id) - events.begin());
  if (slot == events.size()) events.push_back(*routed.id);
  return {.slot = slot};
}

void count_events(Unit unit, const UnitEntries& entries, const Armed& armed, CounterStager& stager) {
  for_each_event_in_turn(
      entries, [&](const PlannedEvent& event, Placement& placement) { placement = place(unit, event, armed, stager); });
  CountingUnit& counting = stager.counting(unit);
  for (const EventId event : counting.events) {
    const std::optional<std::uint8_t> counter = stager.staging.take(unit, ResourceKind::counter);
    if (!counter) break;
    stager.start_counter(unit, *counter, {.start = event, .stop = event});
    counting.counters.push_back(*counter);
  }
  if (!counting.counters.empty()) return;
  counting.events.clear();
  for_each_event_in_turn(entries, [](const PlannedEvent&, Placement& placement) {
    if (placement.slot) placement = {.obstacle = Obstacle{.reason = "all of the module's counters are in use"}};
  });
}

bool counts_words(const PlacedEntry& entry) {
  return !entry.placements.empty() &&
         std::ranges::any_of(entry.plan.events, [](const PlannedEvent& event) { return event.port.has_value(); });
}

/// A port's rate needs the time in which the graph ran, which is often far shorter than the time between two polls.
/// Rotation polls closely enough to tell it, and its turns would grow with every further counter to read.
bool wants_run_timers(const ProfileSetup& setup, const CounterStager& stager) {
  const auto has_counter = [](const auto& unit) { return !unit.second.counters.empty(); };
  const auto rotates = [](const auto& unit) { return unit.second.rotates(); };
  return stager.staging.has_device() && std::ranges::any_of(setup.entries, counts_words) &&
         std::ranges::any_of(stager.units, has_counter) && std::ranges::none_of(stager.units, rotates);
}

std::vector<Tile> start_run_timers(std::span<const Tile> cores, CounterStager& stager) {
  std::vector<Tile> timed;
  for (const Tile tile : cores) {
    const Unit core{tile, Module::core};
    if (stager.units.contains(core) || stager.staging.is_gated(tile)) continue;
    const std::optional<std::uint8_t> counter = stager.staging.take(core, ResourceKind::counter);
    if (!counter) continue;
    const EventId active = stager.driver.events(core).id_of("ACTIVE");
    stager.start_counter(core, *counter, {.start = active, .stop = active});
    stager.counting(core).events = {active};
    stager.counting(core).counters = {*counter};
    timed.push_back(tile);
  }
  return timed;
}

std::string obstacle_text(const Obstacle& obstacle) { return "not measured, because " + obstacle.reason; }

void list_shortfalls(const PlacedEntry& entry, const ProfileSetup& setup, Readout readout, Remarks& shortfalls) {
  if (entry.obstacle)
    shortfalls.add(Severity::warning, entry.plan, entry.plan.metric_set, obstacle_text(*entry.obstacle));
  const std::optional<std::size_t> unit = setup.find(entry.plan.unit);
  std::vector<std::string> waiting;
  std::map<std::string, std::vector<std::string>> obstructed;
  for (std::size_t index = 0; index < entry.placements.size(); ++index) {
    const Placement& placement = entry.placements[index];
    if (placement.lender) continue;
    if (placement.slot && *placement.slot < setup.units[*unit].counters.size()) continue;
    // The planner has told of those that are not armed.
    if (placement.obstacle && placement.obstacle->unarmed) continue;
    const PlannedEvent& event = entry.plan.events[index];
    (placement.slot ? waiting : obstructed[obstacle_text(*placement.obstacle)])
        .push_back(plan::written_name(event, setup.geometry.generation));
  }
  for (const auto& [why, events] : obstructed) {
    shortfalls.add(Severity::warning, entry.plan, join(events, ", "), why);
  }
  if (waiting.empty()) return;
  const CountingUnit& counting = setup.units[*unit];
  const std::string sharing = fmt::format("{} share {}", count_of(counting.events.size(), "event"),
                                          count_of(counting.counters.size(), "free counter"));
  if (readout == Readout::polled) {
    shortfalls.add(Severity::note, entry.plan, entry.plan.metric_set,
                   sharing + ", so they take turns and their counts are estimates");
  } else {
    shortfalls.add(
        Severity::note, entry.plan, join(waiting, ", "),
        fmt::format("not measured by a one-shot reading, as {}; record, --duration and --watch rotate them", sharing));
  }
}

/// One end of a latency is of no use without the other. One that came too late is no mistake in the settings, and stays
/// for the report to explain.
bool measures_anything(const ProfileSetup& setup) {
  const auto is_set_up = [&](std::size_t entry) {
    const std::optional<Obstacle>& obstacle = setup.entries[entry].obstacle;
    return !obstacle || obstacle->reason == too_late_for_latency;
  };
  return std::ranges::any_of(setup.units, [](const CountingUnit& unit) { return !unit.counters.empty(); }) ||
         std::ranges::any_of(setup.entries,
                             [](const PlacedEntry& entry) { return entry.plan.bytes && !entry.obstacle; }) ||
         std::ranges::any_of(setup.latencies, [&](const LatencyPair& pair) {
           return is_set_up(pair.source) && is_set_up(pair.destination);
         });
}

}  // namespace

ProfileSetup set_up(const ProfilePlan& plan, Staging& staging, Diagnostics& diagnostics, Readout readout) {
  ProfileSetup setup{.geometry = staging.geometry(),
                     .interval = plan.interval,
                     .first_turn = plan.first_turn,
                     .latencies = plan.latencies,
                     .delayed = plan.start_iteration.value_or(0) != 0};
  for (const PlanEntry& entry : plan.entries) {
    setup.entries.push_back(
        {.plan = entry, .placements = std::vector<Placement>(entry.bytes ? 0 : entry.events.size())});
  }
  for (const LatencyPair& pair : plan.latencies) {
    setup.entries.at(pair.source).placements.clear();
    setup.entries.at(pair.destination).placements.clear();
  }

  CounterStager stager(staging);
  // These come first, because they cannot take turns.
  set_up_stopwatches(plan, stager, setup, diagnostics);
  std::map<Unit, UnitEntries> by_unit;
  for (PlacedEntry& entry : setup.entries) by_unit[entry.plan.unit].push_back(&entry);
  std::map<Unit, Armed> armed;
  for (const MemoryWatch& watch : plan.watches) {
    if (by_unit.contains(watch.unit) && !staging.is_gated(watch.unit.tile)) {
      armed[watch.unit] = arm(watch, stager, diagnostics);
    }
  }
  for (const auto& [unit, entries] : by_unit) count_events(unit, entries, armed[unit], stager);
  if (plan.partition) borrow_counters(*plan.partition, stager, setup);
  if (wants_run_timers(setup, stager)) setup.run_timers = start_run_timers(plan.cores, stager);
  for (auto& [unit, counting] : stager.units) {
    if (counting.values_read() != 0) setup.units.push_back(std::move(counting));
  }

  Remarks shortfalls;
  for (const PlacedEntry& entry : setup.entries) list_shortfalls(entry, setup, readout, shortfalls);
  shortfalls.report(diagnostics);
  if (!measures_anything(setup) && !plan.entries.empty()) {
    diagnostics.error(plan.entries.front().origin, "nothing is left to profile: no event could be given a counter");
  }
  return setup;
}

}  // namespace aieutil::profile
