#pragma once

// Plays a compiled design on the simulator, to learn whether it ends. Every tile here is in the design's own columns.

#include <memory>
#include <vector>

#include "array/compiled_design.hpp"
#include "sim/model/remarks.hpp"
#include "sim/simulator/simulator.hpp"

namespace aieutil::sim {

struct PlayOptions {
  /// Its place in `CompiledDesign::sequences`.
  std::size_t sequence = 0;
  /// How often it is played, with no reset in between.
  unsigned runs = 2;
  /// Bounds the time that playing takes: a few seconds. A period that is skipped costs only its proof.
  std::uint64_t most_work = 20'000'000;
  /// For tests, which show that it changes nothing but the time taken.
  bool skips_periods = true;
};

enum class Outcome : std::uint8_t {
  finished,
  /// The instruction waits for ever, and nothing that was not followed could end its wait.
  stuck,
  /// `Play::doubts` says why.
  unknown
};

/// What one DMA channel did, in all runs together. The design's own trace is not counted.
struct ChannelTotals {
  Tile tile;
  DmaChannel channel;
  std::uint64_t bytes = 0;
  /// Descriptors and tasks that it finished, and the tokens of those tasks.
  std::uint64_t buffers = 0;
  std::uint64_t tasks = 0;
  std::uint64_t tokens = 0;
  /// Moved and left of the descriptor that it stands at; both 0 if it is idle.
  std::uint64_t bytes_into_buffer = 0;
  std::uint64_t bytes_left_in_buffer = 0;
  /// Left of all its tasks, that descriptor included. Nothing if a chain of descriptors goes round for ever.
  std::optional<std::uint64_t> bytes_left;
  std::optional<std::uint64_t> buffers_left;

  friend bool operator==(const ChannelTotals&, const ChannelTotals&) = default;
};

/// A lock that a core waits for, which no register tells.
struct AwaitedLock {
  Tile tile;
  LockStep step;

  friend bool operator==(const AwaitedLock&, const AwaitedLock&) = default;
};

/// A core that has a program or was enabled.
struct CoreTotals {
  Tile tile;
  CoreActivity activity = CoreActivity::disabled;
  std::uint32_t pc = 0;
  std::optional<AwaitedLock> awaits;
  std::uint64_t acquires = 0;
  std::uint64_t releases = 0;
  std::uint64_t calls = 0;
  std::vector<Callee> callees;

  friend bool operator==(const CoreTotals&, const CoreTotals&) = default;
};

struct Play {
  Outcome outcome = Outcome::unknown;
  /// The runs that reached their end. If it is stuck after one, the design hangs only when it is run again.
  unsigned runs_finished = 0;
  /// The first run is sure to end, whatever becomes of the others.
  bool first_run_ends = false;
  /// Where it stopped, as a place in `InstructionSequence::instructions`; nothing if all runs finished.
  std::optional<std::size_t> stopped_at;
  /// If that is a wait for tokens: the first tile whose token is missing.
  std::optional<Tile> awaited_tile;
  /// A finished design may have some too: those that it did not need.
  std::vector<Doubt> doubts;
  std::vector<Race> races;
  /// Those of them that only a later run meets.
  std::vector<Race> later_races;
  /// In order, each that was given a task since the last load.
  std::vector<ChannelTotals> channels;
  std::vector<CoreTotals> cores;
  /// Steps of cores and channels that were played, and cycles that were skipped.
  std::uint64_t work = 0;
  Cycles skipped;
  /// As it stands at the end, for a snapshot. It has the array's columns: see `CompiledDesign::partition`.
  std::unique_ptr<Simulator> simulator;
};

/// Kernels take no time to speak of, channels that share a lock take turns, and the instruction stream lets the array
/// catch up wherever that avoids a `Race`. Throws `Error` unless the design is for NPU1 or NPU2 and has that sequence.
[[nodiscard]] Play play(const compiled::CompiledDesign& design, const PlayOptions& options = {});

}  // namespace aieutil::sim
