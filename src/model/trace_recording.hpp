#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arch/events.hpp"
#include "arch/module_registers.hpp"
#include "base/source.hpp"
#include "base/units.hpp"

namespace aieutil {

/// What one slot of a trace unit records, with any broadcast resolved to the event behind it.
struct TraceSlot {
  Module source = Module::core;
  /// `event_none` for an unused slot.
  EventId id;
  /// The port or channel that it watches: "in", "S2MM 0".
  std::optional<std::string> label;
  /// A first-generation keep-alive counter, which is no event of the user's.
  bool keep_alive = false;

  static void fields(auto& self, auto& field) {
    field("source", self.source);
    field("id", self.id);
    field("label", self.label);
    field("keep_alive", self.keep_alive);
  }
};

/// How a trace unit was set up: all that a decoder needs besides the packets.
struct TracedUnit {
  Unit unit;
  TraceMode mode = TraceMode::event_time;
  /// In slot order; at most eight.
  std::vector<TraceSlot> slots;
  std::optional<std::string> metric_set;
  /// Its start event also zeroes its timer, so its first Start frame holds the time before the reset.
  bool timer_resets_at_start = false;
  /// How far its timer is ahead of the capture's reference timer, if that was measured.
  std::optional<std::int64_t> timer_offset;
  /// TRACE_STATUS before it was stopped (0 idle, 1 running, 2 or 3 overrun), if that was read.
  std::optional<std::uint8_t> final_state;
  /// Only a design's files say this; it helps to find where the design ran.
  std::optional<std::uint8_t> packet_id;

  static void fields(auto& self, auto& field) {
    Unit::fields(self.unit, field);
    field("mode", self.mode);
    field("slots", self.slots);
    field("metric_set", self.metric_set);
    field("timer_resets_at_start", self.timer_resets_at_start);
    field("timer_offset", self.timer_offset);
    field("final_state", self.final_state);
  }
};

/// One buffer's packets: a device's buffer, a file in a capture, or a user's file.
struct TraceBuffer {
  SharedSource bytes;
  /// True if known to be little-endian words; otherwise the decoder looks.
  bool binary = false;
  /// Whether the DMA reached the buffer's end. Unknown for a user's file.
  std::optional<bool> full;
  /// It was full in that a mover overwrote what was not yet saved. The bytes end before that.
  bool lapped = false;
};

/// The raw trace of a capture.
struct TraceRecording {
  std::vector<TraceBuffer> buffers;
  /// In array coordinates. Empty if nothing is known about the set-up.
  std::vector<TracedUnit> units;
  /// The graph went on running after the trace was stopped.
  bool stopped_early = false;
};

namespace trace {

using ByteOffset = Strong<struct ByteOffsetTag, std::uint64_t>;

/// A place in a recording.
struct Position {
  std::size_t buffer = 0;
  ByteOffset offset;
};

}  // namespace trace
}  // namespace aieutil
