#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "measure/staging/staging.hpp"
#include "model/plan.hpp"
#include "model/trace_recording.hpp"

namespace aieutil::trace_setup {

/// An interface S2MM channel, where packets leave the array.
struct Sink {
  Tile tile;
  DmaChannel channel;

  friend constexpr auto operator<=>(const Sink&, const Sink&) = default;
  static void fields(auto& self, auto& field) {
    Tile::fields(self.tile, field);
    field("channel", self.channel);
  }
};

/// A sink and the buffer that it fills.
struct TraceStream {
  Sink sink;
  /// One for the whole buffer, or one for each half of a buffer that is reused.
  std::vector<std::uint8_t> descriptors;
  BufferId buffer;
  std::uint64_t bytes = 0;
  /// The routes to it are not the compiler's.
  bool laid = false;
  /// How much of the buffer is trace, and whether the DMA ran out of room. Settled when the trace is stopped.
  std::uint64_t filled = 0;
  bool full = false;

  [[nodiscard]] bool is_reused() const { return descriptors.size() > 1; }
  [[nodiscard]] std::uint64_t bytes_per_descriptor() const { return bytes / descriptors.size(); }

  static void fields(auto& self, auto& field) {
    Sink::fields(self.sink, field);
    field("descriptors", self.descriptors);
    field("buffer", self.buffer);
    field("bytes", self.bytes);
    field("laid", self.laid);
    field("filled", self.filled);
    field("full", self.full);
  }
  void validate(const JsonField& field) const;
};

/// A mover in the PL and the buffer that it fills. Nothing tells which units' routes lead to which mover.
struct MoverStream {
  TraceMover mover;
  BufferId buffer;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  bool circular = false;
  /// All that it wrote, in every lap. Settled when the trace is stopped.
  std::uint64_t written = 0;

  [[nodiscard]] bool is_full() const { return !circular && written >= bytes; }

  static void fields(auto& self, auto& field) {
    field("mover", self.mover);
    field("buffer", self.buffer);
    field("address", self.address);
    field("bytes", self.bytes);
    field("circular", self.circular);
    field("written", self.written);
  }
  void validate(const JsonField& field) const;
};

/// A trace unit's two control registers and two slot registers.
using UnitRegisters = std::array<std::uint32_t, 4>;

struct StreamUnit {
  TracedUnit traced;
  /// Empty if its packets go to a mover, or if its route is not known.
  std::optional<Sink> sink;
  bool to_mover = false;
  /// It was set up at compile time, and is neither started nor stopped here.
  bool left_alone = false;
  /// The user event by which the host stops it. A unit that is left alone may have none.
  std::optional<EventId> host_event;
  /// What the unit holds as long as this set-up is in force.
  UnitRegisters registers{};

  static void fields(auto& self, auto& field) {
    TracedUnit::fields(self.traced, field);
    field("sink", self.sink);
    field("to_mover", self.to_mover);
    field("left_alone", self.left_alone);
    field("host_event", self.host_event);
    field("registers", self.registers);
  }
};

/// A trace that was set up: what must be kept from `configure` until it is read and taken off.
struct TraceSetup {
  Geometry geometry;
  std::vector<StreamUnit> units;
  /// The trace's buffers are those of the streams, and then those of the movers.
  std::vector<TraceStream> streams;
  std::vector<MoverStream> movers;
  /// How often an `Offloader` wants to be polled; empty if the buffers are read only at the end.
  std::optional<Nanoseconds> offload_interval;
  /// The unit whose timer each `timer_offset` is measured against.
  std::optional<Unit> timer_reference;
  bool stopped = false;
  /// A digest of the tiles' state when it was stopped, unless the graph had ended. Any other state since then shows
  /// that the graph ran on.
  std::optional<std::uint64_t> state_at_stop;

  [[nodiscard]] std::size_t buffer_count() const { return streams.size() + movers.size(); }
  [[nodiscard]] bool reuses_buffers() const;
  /// The units whose `member`, such as `sink` or `to_mover`, has this value.
  [[nodiscard]] std::vector<Unit> units_with(auto StreamUnit::*member, const auto& value) const {
    std::vector<Unit> found;
    for (const StreamUnit& unit : units) {
      if (unit.*member == value) found.push_back(unit.traced.unit);
    }
    return found;
  }
  /// The units that the plan asks for and that could not be traced.
  [[nodiscard]] std::vector<Unit> missing_from(const TracePlan& plan) const;
  /// The cycles between the timers that are furthest apart, if at least two were measured.
  [[nodiscard]] std::optional<std::int64_t> timer_spread() const;

  static void fields(auto& self, auto& field) {
    field("geometry", self.geometry);
    field("units", self.units);
    field("streams", self.streams);
    field("movers", self.movers);
    field("offload_interval_ns", self.offload_interval);
    field("timer_reference", self.timer_reference);
    field("stopped", self.stopped);
    field("state_at_stop", self.state_at_stop);
  }
};

struct TraceOptions {
  /// A unit without a compiled route may be given one, through ports that the design leaves unused.
  bool may_route = false;
  /// An `Offloader` will empty the buffers while the trace runs.
  bool offloaded = false;
  /// The set-up that will be retired to make way for this one. Its channels and descriptors count as free.
  const TraceSetup* replaces = nullptr;
};

/// Stages the whole trace; the last writes start it. After an error diagnostic nothing may be applied.
[[nodiscard]] TraceSetup set_up(const TracePlan& plan, const Design& design, const TraceOptions& options,
                                Staging& staging, Diagnostics& diagnostics);

/// All that a decoder needs besides the packets. It is known before the run; stopping adds each unit's state.
[[nodiscard]] std::vector<TracedUnit> traced_units(const TraceSetup& setup);

// Each of the following takes a `DeviceStep` of its own and never waits, so it may be called within a step.

/// Fills in each unit's `timer_offset`. It only reads: the application's timers are never reset.
void measure_timer_offsets(TraceSetup& setup, Device& device);

/// Whether the trace units and descriptors still hold what was written to them.
[[nodiscard]] bool is_in_force(const TraceSetup& setup, Device& device);

/// Stops and flushes the units, and returns the filled part of each buffer. Once `setup` has been through it, further
/// calls return the same trace and touch no register.
[[nodiscard]] TraceRecording stop_and_read(TraceSetup& setup, Device& device);

/// Ends the transfers and frees the descriptors, so that the buffers may be released and the channels used again. Call
/// it before the set-up's writes are undone. It spoils the buffers' contents. Throws `Error` if a transfer does not
/// end.
void retire(TraceSetup& setup, Device& device);

}  // namespace aieutil::trace_setup
