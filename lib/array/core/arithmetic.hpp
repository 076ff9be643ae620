#pragma once

// Arithmetic on values that may be unknown, and that may grow by a slope with each period of a loop.

#include <cstdint>

#include "array/core/instruction_set.hpp"
#include "array/core/state.hpp"

namespace aieutil::scalar {

[[nodiscard]] constexpr Value known(std::uint32_t bits, std::uint32_t slope = 0) { return {bits, true, false, slope}; }

[[nodiscard]] constexpr Value plus(Value a, Value b) {
  return a.known && b.known ? known(a.bits + b.bits, a.slope + b.slope) : Value{};
}

/// Each result holds, with its slope, for the first `horizon()` periods. One that is no straight line is unknown.
class Arithmetic {
 public:
  struct Sum {
    Value value;
    Value carry;
  };

  /// For the actions from `mul` to `select_nonzero` that have one result.
  [[nodiscard]] Value compute(Action action, Value a, Value b, Value c, std::uint8_t bytes);
  [[nodiscard]] Sum add(Value a, Value b, Value carry);
  [[nodiscard]] Value truncated(Value a, unsigned bits);
  /// `a` is known, or never zero.
  [[nodiscard]] bool is_zero(Value a) { return a.slope == 0 ? a.bits == 0 && a.known : equal(a, known(0)); }
  /// The bits of a known value that must not change.
  [[nodiscard]] std::uint32_t fixed(Value a) {
    if (a.slope != 0) horizon_ = 1;
    return a.bits;
  }
  /// Ends the horizon before a known value leaves the range that it is in. Both ends are included.
  void keep_within(Value a, std::int64_t low, std::int64_t high);

  [[nodiscard]] std::uint64_t horizon() const { return horizon_; }

 private:
  void keep_line_within(std::int64_t start, std::int64_t slope, std::int64_t low, std::int64_t high);
  [[nodiscard]] bool equal(Value a, Value b);
  [[nodiscard]] bool below(Value a, Value b);
  [[nodiscard]] Value combined(Action action, Value a, Value b);
  [[nodiscard]] Value shifted(Value a, Value count, bool with_sign);
  [[nodiscard]] Value sign_extended(Value a, unsigned bits);

  std::uint64_t horizon_ = std::uint64_t{1} << 62;
};

}  // namespace aieutil::scalar
