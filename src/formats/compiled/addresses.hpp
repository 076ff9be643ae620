#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "formats/compiled/cdo.hpp"

// From the addresses in a file to tiles and offsets.

namespace aieutil::compiled {

struct RegisterPlace {
  Tile tile;
  Offset offset;
};

/// Nothing unless all the `words` from `address`, which counts from the array's base, lie in one tile of the array.
[[nodiscard]] std::optional<RegisterPlace> place_of(const Geometry& geometry, std::uint64_t address,
                                                    std::uint64_t words = 1);
/// Why `place_of` gave nothing.
[[nodiscard]] std::string outside_array(const Geometry& geometry, std::uint64_t address);

/// The array that a file is for, deduced from the addresses that it writes.
struct InferredArray {
  Geometry geometry;
  /// False on Ryzen AI if the writes fit NPU1, because they then fit NPU2 as well.
  bool generation_is_known = true;
};
[[nodiscard]] InferredArray infer_array(std::span<const AddressedWrites> parts, unsigned least_columns);

/// Leaves out what Versal's files write elsewhere on the chip. Throws `Error` for writes that are for another array.
[[nodiscard]] Configuration to_configuration(AddressedWrites part, const Geometry& geometry);

}  // namespace aieutil::compiled
