#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arch/events.hpp"
#include "arch/module_registers.hpp"
#include "model/choices.hpp"
#include "model/design.hpp"
#include "model/diagnostics.hpp"

namespace aieutil {

/// The event whose rise or fall an EDGE_DETECTION event stands for.
struct EdgeInput {
  EventId event;
  bool rising = true;

  static void fields(auto& self, auto& field) {
    field("event", self.event);
    field("rising", self.rising);
  }
};

/// One event to count or trace, with whatever must be selected for it to mean what the set intends.
struct PlannedEvent {
  /// The module that raises it. A core event in a memory module's entry gets there by broadcast.
  Module source = Module::core;
  /// As the metric set has it. A PORT_ or SEL event is renumbered when a free selector is found for it.
  EventId id;
  /// The port that a PORT_ event watches.
  std::optional<SwitchPort> port;
  /// The channel behind a memory tile's SEL event, or behind that of `edge`.
  std::optional<DmaChannel> channel;
  /// The members that a group event is narrowed to.
  std::optional<std::uint32_t> group_members;
  std::optional<EdgeInput> edge;
  /// The design's name for the port or channel watched, where one entry watches several.
  std::optional<std::string> label;

  static void fields(auto& self, auto& field) {
    field("source", self.source);
    field("id", self.id);
    field("port", self.port);
    field("channel", self.channel);
    field("group_members", self.group_members);
    field("edge", self.edge);
    field("label", self.label);
  }
};

/// What one ini entry asks of one unit. A profile has an entry for each watched port or channel, so several may
/// share a unit; a trace has one entry for each unit.
struct PlanEntry {
  Unit unit;
  /// The kernel, buffer or port; empty if the design has none there.
  std::string name;
  /// Today's name of the set, or the list of events as written.
  std::string metric_set;
  std::optional<Direction> direction;
  /// A PLIO's stream number, otherwise DMA channel numbers.
  std::vector<std::uint8_t> channels;
  /// The whole set, most wanted first, whether or not counters suffice. For a trace, in slot order.
  std::vector<PlannedEvent> events;
  /// Trace only.
  TraceMode mode = TraceMode::event_time;
  /// `start_to_bytes_transferred` only: the count as requested.
  std::optional<std::uint64_t> bytes;
  /// The selector named this tile, graph or kernel; it did not merely say `all`.
  bool named = false;
  Location origin;

  static void fields(auto& self, auto& field) {
    Unit::fields(self.unit, field);
    field("name", self.name);
    field("metric_set", self.metric_set);
    field("direction", self.direction);
    field("channels", self.channels);
    field("events", self.events);
    field("mode", self.mode);
    field("bytes", self.bytes);
    field("named", self.named);
    field("origin", self.origin);
  }
};

/// The cycles from a word at one port to the same word at another. Each end is also a profile entry, of the set
/// `interface_tile_latency`; these are their positions in `ProfilePlan::entries`.
struct LatencyPair {
  std::size_t source = 0;
  std::size_t destination = 0;
  /// Which word, from 1; 0 is the first too.
  std::uint32_t word = 0;

  static void fields(auto& self, auto& field) {
    field("source", self.source);
    field("destination", self.destination);
    field("word", self.word);
  }
};

/// What a module's watchpoint and lock events are to count. Without it they count nothing that the user chose.
struct MemoryWatch {
  Unit unit;
  std::vector<Watchpoint> watchpoints;
  std::vector<std::uint8_t> locks;
  Location origin;

  static void fields(auto& self, auto& field) {
    Unit::fields(self.unit, field);
    field("watchpoints", self.watchpoints);
    field("locks", self.locks);
    field("origin", self.origin);
  }
};

constexpr Nanoseconds shortest_turn{100};

struct ProfilePlan {
  std::vector<PlanEntry> entries;
  std::vector<LatencyPair> latencies;
  std::vector<MemoryWatch> watches;
  /// The design's cores, measured or not. They tell whether the graph has started, and for how long it ran.
  std::vector<Tile> cores;
  /// Its interface tiles may lend their spare counters to a neighbour that has too few.
  std::optional<Partition> partition;
  Nanoseconds interval = microseconds(1000);
  /// If the user chose no interval: rotation begins with turns this short, so that a brief run has many.
  std::optional<Nanoseconds> first_turn;
  /// The timing sets begin with this graph iteration.
  std::optional<std::uint32_t> start_iteration;
  /// The core on which iterations are counted. Set with `start_iteration`.
  std::optional<Tile> iteration_tile;

  static void fields(auto& self, auto& field) {
    field("entries", self.entries);
    field("latencies", self.latencies);
    field("watches", self.watches);
    field("cores", self.cores);
    field("partition", self.partition);
    field("interval_ns", self.interval);
    field("first_turn_ns", self.first_turn);
    field("start_iteration", self.start_iteration);
    field("iteration_tile", self.iteration_tile);
  }
};

struct TracePlan {
  /// Without keep-alive events: setting up adds those, on whichever counters are free.
  std::vector<PlanEntry> entries;
  TraceStart start = TraceStart::time;
  Cycles start_delay;
  std::uint32_t start_iteration = 1;
  /// Stop at the kernel's `event1()`. Only if the user asked for it.
  bool stop_on_event1 = false;
  /// For all streams together.
  std::uint64_t buffer_bytes = 8 << 20;
  bool periodic_offload = true;
  Nanoseconds offload_interval = microseconds(100);
  bool reuse_buffer = false;
  KeepAlive keep_alive = KeepAlive::es2;

  static void fields(auto& self, auto& field) {
    field("entries", self.entries);
    field("start", self.start);
    field("start_delay", self.start_delay);
    field("start_iteration", self.start_iteration);
    field("stop_on_event1", self.stop_on_event1);
    field("buffer_bytes", self.buffer_bytes);
    field("periodic_offload", self.periodic_offload);
    field("offload_interval_ns", self.offload_interval);
    field("reuse_buffer", self.reuse_buffer);
    field("keep_alive", self.keep_alive);
  }
};

/// What to measure. Making one touches no device; which counter or selector serves an event is settled later.
struct Plan {
  std::optional<ProfilePlan> profile;
  std::optional<TracePlan> trace;
};

}  // namespace aieutil
