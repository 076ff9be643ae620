#pragma once

// What the simulator notes while it runs a compiled design: kernels skipped, features not modelled, and races.

#include <optional>
#include <string>
#include <vector>

#include "arch/dma.hpp"

namespace aieutil::sim {

enum class CoreActivity : std::uint8_t { disabled, running, awaiting_lock, done, lost };
constexpr auto enum_names(CoreActivity /*tag*/) {
  return std::to_array<std::string_view>({"disabled", "running", "awaiting_lock", "done", "lost"});
}

/// A function that a core calls between two of its lock operations, and that the interpreter skips.
struct Callee {
  std::uint32_t address = 0;
  /// It raises event0 and event1.
  bool marks_region = false;

  friend bool operator==(const Callee&, const Callee&) = default;
};

/// Something that the model met and cannot follow.
struct Doubt {
  enum class Kind : std::uint8_t {
    /// The interpreter gave up, as at a branch on data.
    core_program,
    /// A kernel jumps through a pointer or cannot be decoded, so it might take locks.
    unseen_code,
    cascade,
    core_stream,
    /// A core writes registers.
    bus_write,
    /// A stream begins or ends at a SOUTH port that is no DMA's.
    pl_port,
    poll,
    control_packets,
    headers_in_data,
    /// Compression, or descriptors that packets choose.
    channel_mode,
    /// The files lack a register's value or a configuration, or hold an operation that is not understood.
    missing_facts,
    /// The stream waits for a channel that receives trace.
    trace_wait,
    /// It would go on if the switches held a few words, as silicon's do.
    room_in_stream,
    too_long
  };

  Kind kind = Kind::core_program;
  std::optional<Tile> tile;
  /// A clause that names no tile, such as "the core uses the cascade".
  std::string reason;

  friend bool operator==(const Doubt&, const Doubt&) = default;
  static void saved(auto& self, auto& archive) { archive(self.kind, self.tile, self.reason); }
};
constexpr auto enum_names(Doubt::Kind /*tag*/) {
  return std::to_array<std::string_view>({"core_program", "unseen_code", "cascade", "core_stream", "bus_write",
                                          "pl_port", "poll", "control_packets", "headers_in_data", "channel_mode",
                                          "missing_facts", "trace_wait", "room_in_stream", "too_long"});
}

/// Something whose effect depends on timing. Each kind is told once for a channel, lock or arbiter.
struct Race {
  enum class Kind : std::uint8_t {
    /// A task is pushed while four may still wait. `number` is its first descriptor.
    queue_overflow,
    /// Descriptor `number` is changed while a task may still have to load it.
    descriptor_rewritten,
    /// Several channels take lock `number` of `tile`, so the outcome holds for a fair order only.
    shared_lock,
    /// Packets of several senders pass arbiter `number` of `tile` on their way to different receivers.
    shared_arbiter
  };

  Kind kind = Kind::queue_overflow;
  Tile tile;
  std::uint8_t number = 0;
  /// The rest is for the first two kinds. `instruction` is a place in `InstructionSequence::instructions`.
  std::optional<DmaChannel> channel;
  std::optional<std::uint32_t> instruction;
  /// It happens even if the array is given all the time it wants: the task was dropped, or the new words were used.
  bool is_certain = false;

  friend bool operator==(const Race&, const Race&) = default;
  static void saved(auto& self, auto& archive) {
    archive(self.kind, self.tile, self.number, self.channel, self.instruction, self.is_certain);
  }
};
constexpr auto enum_names(Race::Kind /*tag*/) {
  return std::to_array<std::string_view>({"queue_overflow", "descriptor_rewritten", "shared_lock", "shared_arbiter"});
}

/// Each is kept once, in the order in which they were met.
struct Remarks {
  std::vector<Doubt> doubts;
  std::vector<Race> races;

  void doubt(Doubt::Kind kind, std::optional<Tile> tile, std::string_view reason);
  void add(const Race& race);

  static void saved(auto& self, auto& archive) { archive(self.doubts, self.races); }
};

}  // namespace aieutil::sim
