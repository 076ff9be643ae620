#pragma once

#include <cstdint>
#include <string>

#include "arch/field.hpp"
#include "array/descriptor.hpp"

namespace aieutil::boards {

/// Builds a transaction of format 0.1: register writes that Ryzen AI's firmware makes for an application.
/// Tiles are given in array columns and stored relative to the partition; one outside it is an `Error`.
class TransactionWriter {
 public:
  /// Throws `Error` unless the array is a Ryzen AI.
  TransactionWriter(Geometry geometry, Partition partition);

  void write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value);
  /// An interface descriptor whose address is an offset into the buffer that the application passes as its kernel's
  /// `argument`, counting buffers from 0.
  void write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor, std::uint32_t argument);

  /// The header and every operation so far.
  [[nodiscard]] std::string bytes() const;

 private:
  [[nodiscard]] std::uint64_t address_of(Tile tile, Offset offset) const;
  template <typename Operation>
  void append(const Operation& operation);

  Geometry geometry_;
  Partition partition_;
  std::string operations_;
  std::uint32_t count_ = 0;
};

}  // namespace aieutil::boards
