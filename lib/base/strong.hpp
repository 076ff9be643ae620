#pragma once

#include <compare>

namespace aieutil {

/// A number that converts to nothing else. `Tag` only tells the types apart.
template <typename Tag, typename Number>
struct Strong {
  using Value = Number;
  Number value{};

  constexpr Strong() = default;
  constexpr explicit Strong(Number number) : value(number) {}
  friend constexpr auto operator<=>(const Strong&, const Strong&) = default;
};

/// A `Strong` number that can be added to and subtracted from its own kind.
template <typename Tag, typename Number>
struct Quantity {
  using Value = Number;
  Number value{};

  constexpr Quantity() = default;
  constexpr explicit Quantity(Number number) : value(number) {}
  friend constexpr auto operator<=>(const Quantity&, const Quantity&) = default;
  friend constexpr Quantity operator+(Quantity left, Quantity right) { return Quantity{left.value + right.value}; }
  friend constexpr Quantity operator-(Quantity left, Quantity right) { return Quantity{left.value - right.value}; }
  constexpr Quantity& operator+=(Quantity other) { return *this = *this + other; }
  constexpr Quantity& operator-=(Quantity other) { return *this = *this - other; }
};

}  // namespace aieutil
