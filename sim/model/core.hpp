#pragma once

#include <cstdint>
#include <vector>

#include "sim/model/locks.hpp"

namespace aieutil::sim {

/// As on Phoenix and Strix, a core that waits for an input buffer stalls this long after the buffer's last word.
constexpr CycleNumber fill_lag = 8;

/// Where instructions are not followed, the PC goes round a loop of 13 of them from `start`. That is a prime, so that
/// two readings at a round distance differ.
[[nodiscard]] constexpr std::uint32_t busy_program_counter(std::uint32_t start, std::uint64_t cycles) {
  return start + 16 * static_cast<std::uint32_t>(cycles % 13);
}

/// What a core or a DMA channel acts on.
struct Surroundings {
  TileArray& array;
  EventNetwork& network;
  Locks& locks;
};

/// A processor that goes through a kernel's steps, once for each iteration. It executes no instructions.
class Core {
 public:
  Core(Surroundings around, const Program& program, ActorId id);

  /// Does all that it can at the start of the next cycle, and gives the cycle at which it goes on by itself.
  [[nodiscard]] CycleNumber advance();

  [[nodiscard]] Tile tile() const { return program_.tile; }
  [[nodiscard]] bool is_done() const { return state_.iteration >= around_.array.image().iterations; }
  [[nodiscard]] std::uint32_t status_register() const;
  [[nodiscard]] std::uint32_t program_counter() const;

  [[nodiscard]] bool is_sound() const { return state_.step < program_.steps.size(); }
  static void saved(auto& self, auto& archive) {
    archive(self.state_.iteration);
    archive(self.state_.step);
    archive(self.state_.begun);
    archive(self.state_.busy_until);
  }

 private:
  struct State {
    std::uint64_t iteration = 0;
    std::uint32_t step = 0;
    /// The step is spending or waiting.
    bool begun = false;
    /// When the step ends. It lies in the past while the step waits for a lock.
    CycleNumber busy_until = 0;
  };

  [[nodiscard]] const Step& step() const { return program_.steps[state_.step]; }
  /// False if the step is not over.
  [[nodiscard]] bool perform();
  [[nodiscard]] bool acquire(bool first_try);
  [[nodiscard]] unsigned slot() const;
  [[nodiscard]] LockStep lock_step() const;
  void release();
  void stamp();
  void show(const EventSet& events, Stall stall, std::uint32_t pc);

  Surroundings around_;
  const Program& program_;
  ActorId id_;
  const Causes& causes_;
  UnitIndex core_unit_;
  UnitIndex memory_unit_;
  /// Every level that this core sets, and each step's own events.
  EventSet levels_;
  std::vector<EventSet> step_events_;
  State state_;
};

}  // namespace aieutil::sim
