#pragma once

#include <map>
#include <optional>
#include <vector>

#include "array/core/interpreter.hpp"
#include "sim/model/core.hpp"
#include "sim/model/period.hpp"

namespace aieutil::sim {

/// Interpreting this many bundles costs about as much as one step of the model.
constexpr unsigned bundles_per_work = 4;

/// A processor that runs a compiled program. Its own code takes a cycle for each bundle, and each kernel that the
/// interpreter skips takes the time that the design was loaded with.
class CompiledCore {
 public:
  enum class Phase : std::uint8_t { starting, computing, awaiting_lock, stalled, in_kernel, done, lost };
  friend constexpr auto enum_names(Phase /*tag*/) {
    return std::to_array<std::string_view>(
        {"starting", "computing", "awaiting_lock", "stalled", "in_kernel", "done", "lost"});
  }

  struct State {
    Phase phase = Phase::starting;
    /// What it computes towards, or is at.
    scalar::Step step;
    /// When the phase ends. It lies in the past while the core waits for a lock.
    CycleNumber busy_until = 0;
    std::uint64_t steps = 0;
    std::uint64_t acquires = 0;
    std::uint64_t releases = 0;
    std::uint64_t calls = 0;
    /// It has called code that cannot all be followed. That matters only if it goes on to use a lock: Chess ends
    /// every program with such a call.
    bool met_unseen_code = false;
    scalar::State program;

    static void fields(auto& self, auto& field) {
      field("phase", self.phase);
      field("step", self.step);
      field("busy_until", self.busy_until);
      field("steps", self.steps);
      field("acquires", self.acquires);
      field("releases", self.releases);
      field("calls", self.calls);
      field("met_unseen_code", self.met_unseen_code);
      field("program", self.program);
    }
  };

  CompiledCore(Surroundings around, Tile tile, ActorId id);

  /// As for `Core`.
  [[nodiscard]] CycleNumber advance();

  /// A word of its data or program memory, written from outside.
  void memory_written(Offset offset, std::uint32_t value);
  void control_written();
  /// As before any configuration.
  void clear();

  [[nodiscard]] Tile tile() const { return tile_; }
  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] bool is_in_use() const { return is_enabled_ || !code_.empty(); }
  [[nodiscard]] CoreActivity activity() const;
  /// In the order of their first calls, since this process took the model up.
  [[nodiscard]] std::span<const Callee> callees() const { return std::span(callees_).first(callees_before_lock_); }
  /// The lock of its present step. Nothing if the array has no such lock.
  [[nodiscard]] std::optional<scalar::TileLock> lock() const;
  [[nodiscard]] std::uint32_t status_register() const;
  [[nodiscard]] std::uint32_t program_counter() const;

  // Skipping periods: a quick look, the costly proof, and the jump.
  void compare(const State& earlier, Period& period) const;
  void prove(const State& earlier, Period& period, scalar::Effort& effort);
  void skip(const State& earlier, const Period& period);

  /// After its fields were read; throws if they make no sense.
  void restored();

  static void fields(auto& self, auto& field) {
    field("state", self.state_);
    field("code", self.code_);
    field("data", self.data_);
  }

 private:
  struct Signs {
    EventId event0, event1, call, acquire, release;
  };

  [[nodiscard]] const scalar::Interpreter& interpreter();
  /// Fetches the next step, which comes after `stall` cycles and its own bundles.
  void fetch(CycleNumber stall);
  void perform();
  void acquire();
  void stall(CycleNumber cycles);
  void enter_kernel();
  void note_effects();
  void give_up(const std::string& reason);
  void enter(Phase phase, CycleNumber cycles);
  void show();
  void raise(const EventSet& events);

  Surroundings around_;
  Tile tile_;
  ActorId id_;
  const Causes& causes_;
  Signs signs_;
  UnitIndex unit_;
  bool is_observed_;
  bool is_enabled_ = false;
  std::vector<KernelTime> kernel_times_;
  std::vector<Callee> callees_;
  std::size_t callees_before_lock_ = 0;
  std::vector<std::uint32_t> code_;
  /// The words of data memory that were written from outside.
  std::map<std::uint32_t, std::uint32_t> data_;
  std::optional<scalar::Interpreter> interpreter_;
  State state_;
};

}  // namespace aieutil::sim
