#include "model/profile_setup.hpp"

#include <algorithm>

#include "base/json_field.hpp"

namespace aieutil::profile {
namespace {

constexpr std::size_t most_events_of_a_unit = 256;

bool is_sound(const CountingUnit& unit, const ProfileSetup& setup) {
  if (!setup.geometry.contains(unit.unit)) return false;
  const unsigned counters = registers_of(setup.geometry.generation, unit.unit.module).counters;
  const auto exists = [&](std::uint8_t counter) { return counter < counters; };
  const auto is_sound_stopwatch = [&](const Stopwatch& stopwatch) {
    return stopwatch.entry < setup.entries.size() && exists(stopwatch.cycle_counter) &&
           exists(stopwatch.word_counter.value_or(0));
  };
  return unit.counters.size() + unit.stopwatches.size() <= counters && unit.counters.size() <= unit.events.size() &&
         unit.counters.empty() == unit.events.empty() && unit.events.size() <= most_events_of_a_unit &&
         std::ranges::all_of(unit.counters, exists) && std::ranges::all_of(unit.stopwatches, is_sound_stopwatch);
}

bool is_sound(const PlacedEntry& entry, const ProfileSetup& setup) {
  return setup.geometry.contains(entry.plan.unit) && entry.placements.size() <= entry.plan.events.size() &&
         std::ranges::all_of(entry.placements, [&](const Placement& placement) {
           const std::optional<std::size_t> unit = setup.find(placement.counting_unit(entry.plan.unit));
           const std::size_t slots = unit && setup.find(entry.plan.unit) ? setup.units[*unit].events.size() : 0;
           return placement.obstacle ? !placement.slot : placement.slot && *placement.slot < slots;
         });
}

}  // namespace

bool ProfileSetup::rotates() const { return std::ranges::any_of(units, &CountingUnit::rotates); }

std::optional<std::size_t> ProfileSetup::find(Unit unit) const {
  const auto found = std::ranges::lower_bound(units, unit, {}, &CountingUnit::unit);
  if (found == units.end() || found->unit != unit) return std::nullopt;
  return static_cast<std::size_t>(found - units.begin());
}

void ProfileSetup::validate(const JsonField& field) const {
  if (interval.value < 0) field.fail("the interval is negative");
  if (std::ranges::adjacent_find(units, std::greater_equal{}, &CountingUnit::unit) != units.end()) {
    field.fail("the units are out of order");
  }
  for (const CountingUnit& unit : units) {
    if (!is_sound(unit, *this)) field.fail("the counters of " + to_string(unit.unit) + " do not fit the array");
  }
  for (const PlacedEntry& entry : entries) {
    if (!is_sound(entry, *this)) field.fail("the events of " + to_string(entry.plan.unit) + " do not fit its counters");
  }
  for (const Tile core : run_timers) {
    const std::optional<std::size_t> unit = find({core, Module::core});
    if (!unit || units[*unit].counters.empty())
      field.fail("the core " + to_string(core) + " has no counter for its run");
  }
  for (const LatencyPair& pair : latencies) {
    for (const std::size_t end : {pair.source, pair.destination}) {
      if (end >= entries.size() || !entries[end].placements.empty()) field.fail("a latency names no entry of its own");
    }
  }
  const auto fits = [](const UnitReading& reading, const CountingUnit& unit) {
    return reading.values.size() == unit.values_read();
  };
  if (start && !std::ranges::equal(start->units, units, fits)) field.fail("the first reading does not fit the units");
}

}  // namespace aieutil::profile
