#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arch/module_registers.hpp"
#include "model/changes.hpp"
#include "model/plan.hpp"

namespace aieutil::profile {

/// Why an event, or a whole entry, has no counter.
struct Obstacle {
  /// Nothing was chosen for a watchpoint or lock event to watch.
  bool unarmed = false;
  std::string reason;

  static void fields(auto& self, auto& field) {
    field("unarmed", self.unarmed);
    field("reason", self.reason);
  }
};

/// What became of one planned event: it has either a slot or an obstacle.
struct Placement {
  /// Its position in `CountingUnit::events`.
  std::optional<std::size_t> slot;
  std::optional<Obstacle> obstacle;
  /// The interface tile whose counter it has, if that is not the entry's own.
  std::optional<Tile> lender;

  [[nodiscard]] Unit counting_unit(Unit of_entry) const { return {lender.value_or(of_entry.tile), of_entry.module}; }
  static void fields(auto& self, auto& field) {
    field("slot", self.slot);
    field("lender", self.lender);
    field("obstacle", self.obstacle);
  }
};

struct PlacedEntry {
  PlanEntry plan;
  /// One for each of the plan's events. Empty for the timing sets, which have a `Stopwatch` or an `obstacle` instead.
  std::vector<Placement> placements;
  std::optional<Obstacle> obstacle;

  static void fields(auto& self, auto& field) {
    field("plan", self.plan);
    field("placements", self.placements);
    field("obstacle", self.obstacle);
  }
};

/// A counter that runs until a port has moved `words` words.
struct Stopwatch {
  /// Its position in `ProfileSetup::entries`: a byte count, or an end of any number of latencies.
  std::size_t entry = 0;
  std::uint32_t words = 1;
  std::uint8_t cycle_counter = 0;
  /// The first word needs none: the sticky status bit of `running` tells that it has passed.
  std::optional<std::uint8_t> word_counter;
  EventId running;

  static void fields(auto& self, auto& field) {
    field("entry", self.entry);
    field("words", self.words);
    field("cycle_counter", self.cycle_counter);
    field("word_counter", self.word_counter);
    field("running", self.running);
  }
};

/// The counters that were taken in one module.
struct CountingUnit {
  Unit unit;
  /// As configured, counter i counts event i. Any further events are counted only by rotation.
  std::vector<std::uint8_t> counters;
  /// The numbers that go into the registers.
  std::vector<EventId> events;
  std::vector<Stopwatch> stopwatches;
  /// What the selectors, masks and stopwatches must hold for the counts to mean what the plan says.
  std::vector<RegisterWrite> expected;

  [[nodiscard]] bool rotates() const { return events.size() > counters.size(); }
  [[nodiscard]] std::size_t values_read() const { return counters.size() + 2 * stopwatches.size(); }

  static void fields(auto& self, auto& field) {
    Unit::fields(self.unit, field);
    field("counters", self.counters);
    field("events", self.events);
    field("stopwatches", self.stopwatches);
    field("expected", self.expected);
  }
};

struct UnitReading {
  /// The tile's timer, which the two modules of a core tile share.
  Cycles timer;
  /// The counters in order; then, for each stopwatch, its cycles and its words.
  std::vector<std::uint32_t> values;

  static void fields(auto& self, auto& field) {
    field("timer", self.timer);
    field("values", self.values);
  }
};

/// One pass over all counters.
struct Reading {
  /// The device's uptime before the first register was read, and after the last.
  Nanoseconds began;
  Nanoseconds ended;
  /// One for each `CountingUnit`.
  std::vector<UnitReading> units;

  static void fields(auto& self, auto& field) {
    field("began_ns", self.began);
    field("ended_ns", self.ended);
    field("units", self.units);
  }
};

/// A profile as it sits on a device: all that a later command needs to read it.
struct ProfileSetup {
  Geometry geometry;
  Nanoseconds interval;
  std::optional<Nanoseconds> first_turn;
  std::vector<PlacedEntry> entries;
  std::vector<LatencyPair> latencies;
  /// The timing sets wait for a graph iteration.
  bool delayed = false;
  /// In order of unit.
  std::vector<CountingUnit> units;
  /// Cores that no entry asks about, and whose one counter counts ACTIVE, to tell for how long the graph ran.
  std::vector<Tile> run_timers;
  /// Where the window of a one-shot reading begins.
  std::optional<Reading> start;
  /// A polled window has rotated events since `start`, or has set out to.
  bool rotated = false;

  /// Whether a polled window writes to the device.
  [[nodiscard]] bool rotates() const;
  /// The position in `units`.
  [[nodiscard]] std::optional<std::size_t> find(Unit unit) const;

  static void fields(auto& self, auto& field) {
    field("geometry", self.geometry);
    field("interval_ns", self.interval);
    field("first_turn_ns", self.first_turn);
    field("entries", self.entries);
    field("latencies", self.latencies);
    field("delayed", self.delayed);
    field("units", self.units);
    field("run_timers", self.run_timers);
    field("start", self.start);
    field("rotated", self.rotated);
  }
  void validate(const JsonField& field) const;
};

/// A byte count is met by whole words.
[[nodiscard]] constexpr std::uint64_t words_for(std::uint64_t bytes, unsigned word_bytes) {
  return bytes / word_bytes + (bytes % word_bytes != 0 || bytes == 0 ? 1 : 0);
}

}  // namespace aieutil::profile
