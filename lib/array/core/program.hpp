#pragma once

// A core's program, decoded bundle by bundle as control reaches it: the padding between functions can be garbage.

#include <map>
#include <span>
#include <vector>

#include "array/core/instruction_set.hpp"
#include "array/core/interpreter.hpp"

namespace aieutil::scalar {

/// Five bundles follow every jump, call and return, taken or not.
inline constexpr std::uint8_t delay_slots = 5;

/// An input: a register, or a constant.
struct Input {
  static constexpr std::uint8_t none = 0xFF;
  std::uint8_t reg = none;
  std::uint32_t constant = 0;

  [[nodiscard]] bool is_constant() const { return reg == none; }
};

/// An address is b + c, and a jump's target is b.
struct Operation {
  Action action = Action::other;
  std::uint8_t d = reg::other;
  std::uint8_t latency = 1;
  std::uint8_t bytes = 0;
  bool late = false;
  Input a;
  Input b;
  Input c;
};

struct Bundle {
  bool decoded = false;
  std::uint8_t bytes = 0;  ///< 0 if there is no instruction here.
  bool only_scalar = true;
  std::uint8_t count = 0;
  std::uint32_t first = 0;
};

/// What can be reached from the start of a function.
struct Callee {
  bool must_follow = false;  ///< It reaches a lock operation or `done`.
  bool only_scalar = true;
  bool stores = false;                 ///< Other than to its own stack.
  std::uint8_t pointer_arguments = 0;  ///< A bit for each of p0 to p5 that it reads before writing.
  Effects effects;
};

/// Adds what an operation does to the world outside the core, other than by locks and events.
void note_effects(Action action, Effects& effects);

class Program {
 public:
  Program(const InstructionSet& set, std::span<const std::uint32_t> code, DataMemory memory);

  [[nodiscard]] Bundle bundle_at(std::uint32_t pc) {
    if (pc % 2 != 0 || pc / 2 >= bundles_.size()) return {};
    return bundles_[pc / 2].decoded ? bundles_[pc / 2] : decode(pc);
  }
  /// Valid until another bundle is decoded.
  [[nodiscard]] std::span<const Operation> operations(Bundle bundle) const {
    return {operations_.data() + bundle.first, bundle.count};
  }
  [[nodiscard]] const Callee& callee_at(std::uint32_t start);
  [[nodiscard]] bool survives_calls(std::uint8_t number) const { return set_.kept[number]; }
  /// Its buffers are in order, and do not touch.
  [[nodiscard]] const DataMemory& memory() const { return memory_; }

 private:
  Bundle decode(std::uint32_t pc);
  [[nodiscard]] bool append(const Encoding& encoding, std::uint64_t bits);
  [[nodiscard]] std::vector<std::uint32_t> cases_after(std::uint32_t jump);
  [[nodiscard]] Callee scan(std::uint32_t start);

  const InstructionSet& set_;
  std::vector<std::uint32_t> code_;
  DataMemory memory_;
  std::vector<Bundle> bundles_;  ///< By address, in units of two bytes.
  std::vector<Operation> operations_;
  std::map<std::uint32_t, Callee> callees_;
};

}  // namespace aieutil::scalar
