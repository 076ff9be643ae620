#include "array/core/arithmetic.hpp"

#include <algorithm>
#include <bit>

namespace aieutil::scalar {
namespace {

constexpr std::int64_t word_range = std::int64_t{1} << 32;
constexpr std::uint32_t sign_bit = 1U << 31;

std::int64_t signed_slope(Value a) { return static_cast<std::int32_t>(a.slope); }

Value truth(bool condition) { return known(condition ? 1 : 0); }

/// With the sign bit flipped, signed numbers can be compared as unsigned ones.
Value biased(Value a) { return known(a.bits ^ sign_bit, a.slope); }

Value product(Value a, Value b) {
  return a.slope != 0 && b.slope != 0 ? Value{} : known(a.bits * b.bits, a.slope * b.bits + b.slope * a.bits);
}

/// The result is a straight line if the constant treats all bits alike that the slope can change.
Value bitwise(Action action, Value a, Value b) {
  const auto apply = [action](std::uint32_t x, std::uint32_t y) {
    return action == Action::bit_and ? x & y : action == Action::bit_or ? x | y : x ^ y;
  };
  if (a.slope == 0) std::swap(a, b);
  if (a.slope == 0) return known(apply(a.bits, b.bits));
  const std::uint32_t changing = ~0U << std::countr_zero(a.slope);
  if (b.slope != 0 || ((b.bits & changing) != 0 && (b.bits & changing) != changing)) return {};
  return known(apply(a.bits, b.bits), apply(a.bits + a.slope, b.bits) - apply(a.bits, b.bits));
}

}  // namespace

void Arithmetic::keep_line_within(std::int64_t start, std::int64_t slope, std::int64_t low, std::int64_t high) {
  if (slope == 0) return;
  const std::int64_t more = slope > 0 ? (high - start) / slope : (start - low) / -slope;
  horizon_ = std::min(horizon_, static_cast<std::uint64_t>(more) + 1);
}

void Arithmetic::keep_within(Value a, std::int64_t low, std::int64_t high) {
  keep_line_within(a.bits, signed_slope(a), low, high);
}

bool Arithmetic::equal(Value a, Value b) {
  const Value difference = known(a.bits - b.bits, a.slope - b.slope);
  keep_within(difference, difference.bits == 0 ? 0 : 1, difference.bits == 0 ? 0 : word_range - 1);
  return difference.bits == 0;
}

bool Arithmetic::below(Value a, Value b) {
  const bool result = a.bits < b.bits;
  keep_within(a, 0, word_range - 1);
  keep_within(b, 0, word_range - 1);
  keep_line_within(std::int64_t{a.bits} - b.bits, signed_slope(a) - signed_slope(b), result ? -word_range : 0,
                   result ? -1 : word_range);
  return result;
}

Arithmetic::Sum Arithmetic::add(Value a, Value b, Value carry) {
  if (!a.known || !b.known || !carry.known) return {};
  const std::int64_t sum = std::int64_t{a.bits} + b.bits + fixed(carry);
  const std::int64_t low = sum & word_range;
  if ((a.slope | b.slope) != 0) {
    keep_within(a, 0, word_range - 1);
    keep_within(b, 0, word_range - 1);
    keep_line_within(sum, signed_slope(a) + signed_slope(b), low, low + word_range - 1);
  }
  return {known(static_cast<std::uint32_t>(sum), a.slope + b.slope), truth(low != 0)};
}

Value Arithmetic::truncated(Value a, unsigned bits) {
  const std::uint32_t mask = (1U << bits) - 1;
  if ((a.slope & mask) == 0) return {a.bits & mask, a.known};
  a.bits &= mask;
  keep_within(a, 0, mask);
  return a;
}

Value Arithmetic::sign_extended(Value a, unsigned bits) {
  const std::uint32_t half = 1U << (bits - 1);
  return plus(truncated(plus(a, known(half)), bits), known(0 - half));
}

Value Arithmetic::shifted(Value a, Value count, bool with_sign) {
  const auto left = static_cast<std::int32_t>(count.bits);
  if (count.slope != 0 || left > 31 || left < -31) return {};
  if (left >= 0) return known(a.bits << left, a.slope << left);
  const std::uint32_t dropped = (1U << -left) - 1;
  const Value from = with_sign ? biased(a) : a;
  const std::uint32_t bits = (from.bits >> -left) - (with_sign ? sign_bit >> -left : 0);
  if ((a.slope & dropped) != 0) {
    if (left > -16) return {};
    keep_within(from, from.bits & ~dropped, from.bits | dropped);
    return known(bits);
  }
  keep_within(from, 0, word_range - 1);
  return known(bits, static_cast<std::uint32_t>(signed_slope(a) >> -left));
}

/// Wide counters are compared by `xor` and `or`, of whose results it only matters that they are not zero.
Value Arithmetic::combined(Action action, Value a, Value b) {
  const Value exact = a.known && b.known ? bitwise(action, a, b) : Value{};
  if (exact.known || action == Action::bit_and) return exact;
  if (action == Action::bit_xor) return {.never_zero = a.known && b.known && !equal(a, b)};
  return {.never_zero = a.never_zero || b.never_zero || (a.known && b.known && !(is_zero(a) && is_zero(b)))};
}

Value Arithmetic::compute(Action action, Value a, Value b, Value c, std::uint8_t bytes) {
  if (action == Action::select_zero || action == Action::select_nonzero) {
    if (!c.known && !c.never_zero) return a == b ? a : Value{};
    return is_zero(c) == (action == Action::select_zero) ? a : b;
  }
  if (action >= Action::bit_and && action <= Action::bit_xor) return combined(action, a, b);
  if (a.never_zero && b == known(0)) {
    if (action == Action::eq || action == Action::is_zero) return truth(false);
    if (action == Action::ne || action == Action::not_zero) return truth(true);
  }
  if (!a.known || !b.known) return {};
  const auto if_constant = [&a](int result) {
    return a.slope == 0 ? known(static_cast<std::uint32_t>(result)) : Value{};
  };
  switch (action) {
    case Action::mul:
    case Action::mul_add: return product(a, b);
    case Action::mul_sub: return product(known(0 - a.bits, 0 - a.slope), b);
    case Action::shift_logical: return shifted(a, b, false);
    case Action::shift_signed: return shifted(a, b, true);
    case Action::abs: return below(a, known(sign_bit)) ? a : known(0 - a.bits, 0 - a.slope);
    case Action::clz: return if_constant(std::countl_zero(a.bits));
    case Action::popcount: return if_constant(std::popcount(a.bits));
    case Action::extend_signed: return sign_extended(a, 8U * bytes);
    case Action::extend_unsigned: return truncated(a, 8U * bytes);
    case Action::eq:
    case Action::is_zero: return truth(equal(a, b));
    case Action::ne:
    case Action::not_zero: return truth(!equal(a, b));
    case Action::lt: return truth(below(biased(a), biased(b)));
    case Action::ge: return truth(!below(biased(a), biased(b)));
    case Action::ltu: return truth(below(a, b));
    case Action::geu: return truth(!below(a, b));
    default: return {};
  }
}

}  // namespace aieutil::scalar
