#pragma once

// Executes bundles. All slots of a bundle read before any of them writes, and a result lands after its latency.

#include <optional>

#include "array/core/arithmetic.hpp"
#include "array/core/memory.hpp"
#include "array/core/program.hpp"

namespace aieutil::scalar {

class Machine {
 public:
  Machine(Program& program, State& state)
      : program_(program), state_(state), memory_(program.memory(), state.memory, arithmetic_) {}

  [[nodiscard]] Step next(std::uint32_t most_bundles = most_bundles_in_a_step);
  /// For how many periods all that has been executed would go the same way.
  [[nodiscard]] std::uint64_t horizon() const { return arithmetic_.horizon(); }

 private:
  /// What the operations of one bundle have decided.
  struct Outcome {
    bool is_step = false;
    bool jumps = false;
    bool calls = false;
    std::uint8_t link_latency = 0;
    std::uint32_t target = 0;
  };

  /// Executes the bundle at the PC, and says whether that ended `step_`.
  [[nodiscard]] bool run_bundle();
  void execute(const Operation& operation, Outcome& outcome);
  void calculate(const Operation& operation);
  void jump(const Operation& operation, Outcome& outcome);
  void use_lock(const Operation& operation, Outcome& outcome);
  /// Where a hardware loop goes after the bundle at the PC, if it goes back.
  [[nodiscard]] std::optional<std::uint32_t> close_loop();
  void skip_call(const Callee& callee);
  [[nodiscard]] std::array<Value, 2> results_of_call() const;
  void land_results();

  [[nodiscard]] Value read(const Input& input) const {
    return input.is_constant() ? known(input.constant) : state_.registers[input.reg];
  }
  [[nodiscard]] Value address_of(const Operation& operation);
  void write(std::uint8_t number, Value value, std::uint8_t latency = 1);

  Program& program_;
  State& state_;
  Arithmetic arithmetic_;
  Memory memory_;
  Step step_;
};

}  // namespace aieutil::scalar
