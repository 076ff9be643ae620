#pragma once

// Finds the order of a core's lock operations by interpreting its scalar instructions, with kernels skipped. Every
// register and byte of memory is known or unknown, and the interpreter gives up where it would have to guess.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "arch/geometry.hpp"
#include "array/core/state.hpp"

namespace aieutil::scalar {

/// What code may do that is not followed.
struct Effects {
  bool event0 = false;
  bool event1 = false;
  bool reads_stream = false;  ///< This and the next three may block.
  bool writes_stream = false;
  bool reads_cascade = false;
  bool writes_cascade = false;
  bool writes_registers = false;  ///< Over the tile's bus, so locks and DMA queues may change.
  bool unseen_code = false;  ///< It jumps through a pointer or cannot be decoded; that it takes no lock is assumed.

  Effects& operator|=(const Effects& other);
  friend bool operator==(const Effects&, const Effects&) = default;
  static void saved(auto& self, auto& archive) {
    archive(self.event0, self.event1, self.reads_stream, self.writes_stream, self.reads_cascade, self.writes_cascade,
            self.writes_registers, self.unseen_code);
  }
};

enum class StepKind : std::uint8_t { acquire, release, kernel, mark, done, gave_up };
constexpr auto enum_names(StepKind /*tag*/) {
  return std::to_array<std::string_view>({"acquire", "release", "kernel", "mark", "done", "gave_up"});
}

/// Why the interpreter gave up. The names complete "the core ...".
enum class Obstacle : std::uint8_t { none, branch, target, lock, undecodable, endless };
constexpr auto enum_names(Obstacle /*tag*/) {
  return std::to_array<std::string_view>({"runs", "branches on data", "jumps to an address that depends on data",
                                          "uses a lock that depends on data", "has an instruction that is not known",
                                          "computes for too long without using a lock"});
}

struct Step {
  StepKind kind = StepKind::done;
  std::uint32_t pc = 0;       ///< Of the instruction; for a kernel, where it returns to.
  std::uint32_t bundles = 0;  ///< Of the core's own code since the last step, this one included: a cycle each.
  std::uint8_t lock = 0;      ///< As the core counts them: see `lock_of`.
  /// Acquire: -n waits for at least n and takes n, and 0 or more waits for that value. Release: what is added.
  /// Mark: 0 for event0, 1 for event1.
  std::int32_t value = 0;
  std::uint32_t callee = 0;  ///< The kernel's address.
  /// Of the kernel, and of the core's own code since the last step. The core's own marks are steps instead.
  Effects effects;
  Obstacle obstacle = Obstacle::none;

  friend bool operator==(const Step&, const Step&) = default;
  static void saved(auto& self, auto& archive) {
    archive(self.kind, self.pc, self.bundles, self.lock, self.value, self.callee, self.effects, self.obstacle);
  }
};

struct TileLock {
  Tile tile;
  std::uint8_t lock = 0;
};
/// The lock that `core` calls `id`: 16 each of its south, west and north neighbours, then its own. Nothing beyond the
/// west edge; the caller checks that the tile is a core tile.
[[nodiscard]] std::optional<TileLock> lock_of(Tile core, std::uint8_t id);

/// A core's own data memory as the configuration leaves it. Offsets are in bytes from its start.
struct DataMemory {
  struct Range {
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;
  };
  std::map<std::uint32_t, std::uint32_t> words;
  std::vector<Range> buffers;  ///< What the tile's descriptors cover. Nothing in there is ever known.
};

/// Whether the generation's instructions are known.
[[nodiscard]] bool can_interpret(Generation generation);

inline constexpr std::uint32_t most_bundles_in_a_step = 1U << 24;

/// Bounds a proof that a period repeats, which fails as soon as either is not met.
struct Effort {
  std::uint64_t fewest_repeats = 1;
  /// Those that it runs are taken off.
  std::uint64_t bundles_left = UINT64_MAX;
};

class Program;

/// One core's program. It holds no state of a run, only what it has decoded so far; so it is not for two threads.
class Interpreter {
 public:
  /// `code` is program memory from address 0. Needs `can_interpret(generation)`.
  Interpreter(Generation generation, std::span<const std::uint32_t> code, DataMemory memory = {});

  /// Runs to the next step and past it: after an acquire, call again once the lock is granted. After `done` and
  /// `gave_up` the state stays where it is.
  /// It gives up if the step takes `most_bundles`.
  [[nodiscard]] Step next(State& state, std::uint32_t most_bundles = most_bundles_in_a_step) const;

  /// A write to the core's data memory from outside, such as a run-time parameter.
  static void write(State& state, std::uint32_t offset, std::uint32_t word);

  /// `steps` calls of `next`, and no `write`, led from `earlier` to `now`. How many more times are exactly those steps
  /// certain to follow? Loop counters may differ between the states, so compare only `pc` before asking. Costs a few
  /// times as much as the steps did.
  [[nodiscard]] std::uint64_t repeats(const State& earlier, const State& now, std::uint64_t steps,
                                      Effort* effort = nullptr) const;
  /// Moves `now` on by `periods` such periods, which is at most what `repeats` gave.
  void skip(const State& earlier, State& now, std::uint64_t steps, std::uint64_t periods) const;

 private:
  std::shared_ptr<Program> program_;
};

}  // namespace aieutil::scalar
