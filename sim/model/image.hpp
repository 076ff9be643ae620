#pragma once

// A compiled workload. What hardware keeps in registers is loaded into registers. The image holds the rest: what a
// board has in program memory, in programmable logic and in the host program.

#include <optional>
#include <string>
#include <vector>

#include "arch/dma.hpp"
#include "array/descriptor.hpp"
#include "sim/model/cycle.hpp"
#include "sim/model/fault.hpp"
#include "sim/model/script.hpp"

namespace aieutil::sim {

/// A core tile's streams and cascades hold data without the core's locks. The model meters them with counting locks
/// of its own, which have these numbers and show in no register or event.
constexpr std::uint8_t first_private_lock = 16;
constexpr std::uint8_t private_locks = 12;

/// Buffers of one size that a kernel uses in turn.
struct Rotation {
  Tile tile;
  std::uint32_t address = 0;
  /// 0 for a stream or a cascade.
  std::uint32_t bytes = 0;
  std::uint8_t depth = 1;
  std::uint8_t first_slot = 0;
  /// The first generation has a lock for each buffer, numbered upwards.
  bool lock_per_slot = false;
  bool written = false;

  static void saved(auto& self, auto& archive) {
    archive(self.tile, self.address, self.bytes, self.depth, self.first_slot, self.lock_per_slot, self.written);
  }
};

/// Only `spend` takes time of its own.
enum class Action : std::uint8_t { spend, acquire, release, stamp };
constexpr auto enum_names(Action /*tag*/) {
  return std::to_array<std::string_view>({"spend", "acquire", "release", "stamp"});
}

enum class Stall : std::uint8_t { none, memory, lock, stream_in, stream_out, cascade_in, cascade_out };
constexpr auto enum_names(Stall /*tag*/) {
  return std::to_array<std::string_view>(
      {"none", "memory", "lock", "stream_in", "stream_out", "cascade_in", "cascade_out"});
}

/// One step of a kernel's iteration.
struct Step {
  Action action = Action::spend;
  std::uint32_t pc = 0;
  /// What the core shows while it spends or waits, and which side or stream that concerns.
  Stall stall = Stall::none;
  std::uint8_t stall_bit = 0;
  /// High while the step spends; raised once when it asks for a lock.
  std::vector<EventId> events;
  Cycles cycles;
  Rotation buffers;
  LockStep lock;
  std::uint32_t stamp_id = 0;

  static void saved(auto& self, auto& archive) {
    archive(self.action, self.pc, self.stall, self.stall_bit, self.events, self.cycles, self.buffers, self.lock,
            self.stamp_id);
  }
};

struct Program {
  Tile tile;
  std::vector<Step> steps;
  Offset stamp_buffer;

  static void saved(auto& self, auto& archive) { archive(self.tile, self.steps, self.stamp_buffer); }
};

/// What keeps one end of a stream going. For a DMA channel that is the host, which queues the same task again and
/// again. Any other end, in programmable logic or in a core, makes one transfer of `words` for each task.
struct Feed {
  static constexpr unsigned pace_shift = 20;
  static constexpr std::uint64_t full_pace = std::uint64_t{1} << pace_shift;

  TilePort port;
  bool is_dma = false;
  std::uint64_t tasks = 0;
  /// Cycles from one word to the next, in units of 1 / `full_pace`; `never` for a dead port.
  std::uint64_t pace = full_pace;
  /// Lost to bank conflicts before each transfer.
  std::uint32_t conflict_cycles = 0;
  std::uint32_t words = 0;
  std::optional<LockStep> acquire;
  std::optional<LockStep> release;

  static void saved(auto& self, auto& archive) {
    archive(self.port, self.is_dma, self.tasks, self.pace, self.conflict_cycles, self.words, self.acquire,
            self.release);
  }
};

/// A trace mover in the PL, and the master port of an interface tile that feeds it.
struct PlacedMover {
  TilePort port;
  std::uint8_t major_version = 2;

  static void saved(auto& self, auto& archive) { archive(self.port, self.major_version); }
};

struct Image {
  Geometry geometry;
  Megahertz clock;
  std::string metadata;
  std::uint64_t iterations = 0;
  /// For each column, the highest row that has a clock.
  std::vector<AbsoluteRow> top_rows;
  std::vector<Program> programs;
  std::vector<Feed> feeds;
  /// In order of time.
  std::vector<Fault> faults;
  std::vector<PlacedMover> movers;
  /// Of a compiled design, which has no programs and feeds.
  std::optional<Script> script;

  static void saved(auto& self, auto& archive) {
    archive(self.geometry, self.clock, self.metadata, self.iterations, self.top_rows, self.programs, self.feeds,
            self.faults, self.movers, self.script);
  }
  /// Throws unless the model can trust every tile, port and size in it.
  void check() const;
};

struct LoadWrite {
  Tile tile;
  Offset offset;
  std::uint32_t mask = UINT32_MAX;
  std::uint32_t value = 0;
};

struct LockValue {
  Tile tile;
  std::uint8_t lock = 0;
  /// As `DmaRegisters::lock_value` shows it.
  std::uint8_t value = 0;
};

/// An image, and what loading it does once.
struct Binary {
  Image image;
  std::vector<LoadWrite> writes;
  std::vector<LockValue> locks;
};

[[nodiscard]] constexpr bool is_plausible_clock(Megahertz clock) { return clock.value >= 1 && clock.value <= 100'000; }

}  // namespace aieutil::sim
