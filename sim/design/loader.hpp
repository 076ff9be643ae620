#pragma once

#include "array/compiled_design.hpp"
#include "sim/model/image.hpp"

namespace aieutil::sim {

/// What the model needs to play one of a design's sequences in the design's partition. It has no metadata, notes or
/// kernel times. Throws `Error` unless the design is for NPU1 or NPU2 and has that sequence and its configuration.
[[nodiscard]] Image image_of(const compiled::CompiledDesign& design, std::size_t sequence);

}  // namespace aieutil::sim
