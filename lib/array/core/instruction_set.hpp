#pragma once

// A generation's instruction encodings. They are kept as text, which costs the compiler nothing, and read on first use:
//
//   bundle BYTES MASK/VALUE SLOT@FIELD...   A layout. A field is position:width; masks and values are hexadecimal.
//   kept REGISTER...                        The registers that a callee preserves.
//   class NAME REGISTER...                  By code, over one or more lines. - is no register, ? one not modelled.
//   slot NAME                               The operations that follow are this slot's; the first that matches counts.
//   NAME MASK/VALUE... ACTION KEY=VALUE...
//
// The operands are d (the result), a, b and c (inputs), p + o (an address), i (added to p afterwards) and t (a target).
// Each is a register, ? for unknown, or TYPE@FIELD[+FIELD][*SCALE], whose type is a class, u (unsigned), s (signed) or
// n (always negative). A digit as the key makes that register unknown with that latency, and ~ with every latency.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "arch/geometry.hpp"
#include "array/core/state.hpp"

namespace aieutil::scalar {

// clang-format off
enum class Action : std::uint8_t {
  other, forget, blur, move, add, add_carry, add_plain, sub, sub_carry, mul, mul_add, mul_sub, divide_step, bit_and,
  bit_or, bit_xor, shift_logical, shift_signed, abs, clz, popcount, extend_signed, extend_unsigned, eq, ne, lt, ge, ltu,
  geu, is_zero, not_zero, select_zero, select_nonzero, load, load_signed, store, jump, jump_zero, jump_nonzero,
  jump_decrement, call, leave, acquire, release, event, done, stream_read, stream_write, cascade_read, cascade_write,
  bus_read, bus_write
};
// clang-format on

struct BitField {
  std::uint8_t position = 0;
  std::uint8_t width = 0;
};

/// The bits of a bundle, low half first.
using BundleBits = std::array<std::uint64_t, 2>;

inline constexpr std::array<std::string_view, 7> slot_names{"lda", "ldb", "st", "alu", "mv", "lng", "vec"};

struct Layout {
  std::uint8_t bytes = 0;
  BundleBits mask{};
  BundleBits value{};
  std::array<BitField, slot_names.size()> slots{};  ///< Of width 0 where the layout lacks the slot.
};

/// What a code stands for: no register, one or two.
using Registers = std::vector<std::uint8_t>;

struct RegisterClass {
  std::string_view name;
  std::vector<Registers> by_code;
};

struct Operand {
  enum class Type : std::uint8_t { fixed, of_class, unsigned_number, signed_number, negative_number };
  char key = 0;
  Type type = Type::fixed;
  std::uint8_t index = 0;  ///< Of the fixed register, or of the class.
  BitField low;
  BitField high;
  std::uint8_t scale = 1;
};

struct Encoding {
  std::string_view name;
  std::uint64_t mask = 0;
  std::uint64_t value = 0;
  Action action = Action::other;
  std::vector<Operand> operands;
  std::uint8_t bytes = 0;
  std::uint8_t latency = 1;
  bool late = false;  ///< A store that reads its register six bundles later.
};

struct InstructionSet {
  std::vector<Layout> layouts;
  std::vector<RegisterClass> classes;
  std::array<std::vector<Encoding>, slot_names.size()> slots;
  std::array<bool, reg::count> kept{};
};

/// Nothing for a generation whose instructions are not known.
[[nodiscard]] const InstructionSet* instruction_set(Generation generation);
/// "r3", "sp".
[[nodiscard]] std::optional<std::uint8_t> register_named(std::string_view name);

[[nodiscard]] std::string_view aie2_encodings();
[[nodiscard]] std::string_view aie2p_encodings();

}  // namespace aieutil::scalar
