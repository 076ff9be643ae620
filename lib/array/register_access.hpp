#pragma once

#include <cstdint>

#include "arch/coordinates.hpp"
#include "arch/field.hpp"

namespace aieutil {

/// The 32-bit registers of an array. An access that the device refuses throws `Error`.
class RegisterAccess {
 public:
  virtual ~RegisterAccess() = default;

  [[nodiscard]] virtual std::uint32_t read(Tile tile, Offset offset) = 0;
  virtual void write(Tile tile, Offset offset, std::uint32_t value) { mask_write(tile, offset, UINT32_MAX, value); }
  /// Changes only the bits of `mask`, atomically where the device can.
  virtual void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) = 0;

  [[nodiscard]] std::uint32_t read_field(Tile tile, RegisterField place) {
    return place.field.get(read(tile, place.offset));
  }
  void write_field(Tile tile, RegisterField place, std::uint32_t value) {
    mask_write(tile, place.offset, place.field.mask(), place.field.put(value));
  }
};

}  // namespace aieutil
