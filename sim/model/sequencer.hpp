#pragma once

#include <optional>

#include "sim/model/run_state.hpp"
#include "sim/model/script.hpp"

namespace aieutil::sim {

class Machine;

/// The firmware: it applies a design's configuration and plays its instructions, which take no time.
///
/// Where an instruction would overflow a queue or change a descriptor that a task still needs, it first lets the
/// array do all that it can, and notes the race.
class Sequencer {
 public:
  explicit Sequencer(Machine& machine);

  /// Applies the first configuration.
  void configure();
  /// Asks for one more run after those asked for so far. One is asked for at first.
  void add_run();

  /// Takes back that it is deadlocked, since the array has been given a way to go on.
  void look_again() { state_ = state_ == RunState::deadlocked ? RunState::running : state_; }

  /// Plays as far as it can. `at_rest`: the array will do nothing new by itself. False if nothing has changed.
  [[nodiscard]] bool advance(bool at_rest);

  [[nodiscard]] RunState state() const { return state_; }
  [[nodiscard]] std::uint64_t runs() const { return runs_; }
  [[nodiscard]] std::uint64_t runs_finished() const { return runs_finished_; }
  /// The place of the next command in `Script::commands`, which may be their number.
  [[nodiscard]] std::size_t position() const { return position_; }
  /// It gives the array a limited number of steps to come to rest.
  [[nodiscard]] bool is_pausing() const { return paused_for_ > 0; }
  /// The first tile whose token a wait lacks.
  [[nodiscard]] std::optional<Tile> missing_token(const Command& wait) const;

  [[nodiscard]] bool is_sound() const { return position_ <= script_.commands.size(); }

  static void saved(auto& self, auto& archive) {
    archive(self.state_, self.runs_, self.runs_finished_, self.position_, self.paused_for_, self.has_begun_,
            self.has_written_);
  }

 private:
  /// These three are false if the command has to wait.
  [[nodiscard]] bool step(bool at_rest);
  [[nodiscard]] bool pause(bool at_rest);
  [[nodiscard]] bool take_tokens(const Command& wait);
  /// Notes the races that a write would enter. True if waiting could avoid one.
  [[nodiscard]] bool would_race(const Command& write, bool at_rest);
  [[nodiscard]] bool would_race(Tile tile, Offset offset, std::uint32_t value, bool at_rest);
  void write(const Command& command);
  void load(std::uint32_t configuration);

  Machine& machine_;
  const Script& script_;
  RunState state_ = RunState::running;
  std::uint64_t runs_ = 1;
  std::uint64_t runs_finished_ = 0;
  std::size_t position_ = 0;
  std::uint32_t paused_for_ = 0;
  bool has_begun_ = false;
  bool has_written_ = false;
  /// `TileArray::finished_tasks` when the command last had to wait: until that grows, it still has to.
  std::optional<std::uint64_t> held_at_;
};

}  // namespace aieutil::sim
