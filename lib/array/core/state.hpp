#pragma once

// What the interpreter knows of a core between two steps. A plain value: it can be copied, compared and stored.

#include <array>
#include <cstdint>
#include <vector>

namespace aieutil::scalar {

/// Register numbers of our own: r0 to r31 come first, then eight each of p, m, dj, dn and dc.
namespace reg {
inline constexpr std::uint8_t p0 = 32, sp = 72, lr = 73, ls = 74, le = 75, lc = 76, carry = 77;
/// Stands for every register that is not modelled. It is never known.
inline constexpr std::uint8_t other = 78;
inline constexpr std::uint8_t count = 79;
}  // namespace reg

struct Value {
  std::uint32_t bits = 0;  ///< 0 unless known.
  bool known = false;
  // These two are set only inside the proof that a period repeats.
  bool never_zero = false;  ///< Of a value that is not known.
  std::uint32_t slope = 0;  ///< What each further period adds.

  friend bool operator==(const Value&, const Value&) = default;
  static void saved(auto& self, auto& archive) { archive(self.bits, self.known); }
};

/// A result that is still in the pipeline.
struct Pending {
  enum Kind : std::uint8_t { set, add, blur, store_byte, store_half };
  std::uint8_t kind = set;
  std::uint8_t bundles = 0;  ///< Until it lands.
  std::uint8_t reg = 0;      ///< Written, or for a store read.
  Value value;               ///< For a store, its address.

  friend bool operator==(const Pending&, const Pending&) = default;
  static void saved(auto& self, auto& archive) { archive(self.kind, self.bundles, self.reg, self.value); }
};

/// A word of data memory that has changed since the configuration.
struct Word {
  std::uint32_t offset = 0;
  std::uint8_t known_bytes = 0;  ///< A bit for each.
  bool from_outside = false;
  std::uint32_t bits = 0;
  std::uint32_t slope = 0;  ///< As in `Value`.

  friend bool operator==(const Word&, const Word&) = default;
  static void saved(auto& self, auto& archive) { archive(self.offset, self.known_bytes, self.from_outside, self.bits); }
};

/// As constructed, a core that has just left reset.
struct State {
  std::uint32_t pc = 0;
  std::uint8_t delay_slots = 0;  ///< Bundles left before `target` is reached; 0 if no jump is under way.
  std::uint32_t target = 0;
  bool calling = false;  ///< The jump is a call. Without delay slots: `pc` is the callee's first bundle.
  bool done = false;
  std::array<Value, reg::count> registers{};
  std::vector<Pending> pending;
  std::vector<Word> memory;  ///< By offset.

  friend bool operator==(const State&, const State&) = default;
  static void saved(auto& self, auto& archive) {
    archive(self.pc, self.delay_slots, self.target, self.calling, self.done, self.registers, self.pending, self.memory);
  }
};

/// Whether a state that was read from a file is safe to run.
[[nodiscard]] bool is_intact(const State& state);

}  // namespace aieutil::scalar
