#pragma once

#include "arch/field.hpp"
#include "arch/geometry.hpp"

namespace aieutil::sim {

/// Whether Linux keeps a register for itself: a program can read it, but not write it.
[[nodiscard]] bool is_protected(const Geometry& geometry, Tile tile, Offset offset);

}  // namespace aieutil::sim
