#pragma once

#include <cstdint>

#include "base/strong.hpp"

namespace aieutil {

/// A byte address within a tile.
using Offset = Strong<struct OffsetTag, std::uint32_t>;

/// Some bits of a register. A field of width 0 is one that this generation lacks: it reads 0 and writes nothing.
struct Field {
  std::uint8_t lsb = 0;
  std::uint8_t width = 0;

  [[nodiscard]] constexpr std::uint32_t mask() const {
    return static_cast<std::uint32_t>(((std::uint64_t{1} << width) - 1) << lsb);
  }
  [[nodiscard]] constexpr std::uint32_t get(std::uint32_t word) const { return (word & mask()) >> lsb; }
  [[nodiscard]] constexpr bool is_set(std::uint32_t word) const { return (word & mask()) != 0; }
  /// The value in place, cut to the field.
  [[nodiscard]] constexpr std::uint32_t put(std::uint32_t value) const { return value << lsb & mask(); }
};

[[nodiscard]] constexpr Field bits(unsigned lsb, unsigned width) {
  return {.lsb = static_cast<std::uint8_t>(lsb), .width = static_cast<std::uint8_t>(width)};
}
[[nodiscard]] constexpr Field bit(unsigned position) { return bits(position, 1); }

/// A field together with its register.
struct RegisterField {
  Offset offset;
  Field field;
};

}  // namespace aieutil
