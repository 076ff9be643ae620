#pragma once

#include <vector>

#include "array/register_image.hpp"
#include "model/design.hpp"

namespace aieutil::design {

/// Reads the set-up of trace units back from their registers: those that have a slot or a mode set.
[[nodiscard]] std::vector<TracedUnit> traced_units(const RegisterImage& image, const Geometry& geometry);

/// Whether `traced_units` looks at this register in some kind of tile.
[[nodiscard]] bool bears_on_trace(Generation generation, Offset offset);

}  // namespace aieutil::design
