#pragma once

#include "array/compiled_design.hpp"
#include "sim/model/image.hpp"
#include "sim/simulator/simulator.hpp"

namespace aieutil::sim {

/// What the model needs to play one of a design's sequences in the design's partition. It has no metadata, notes or
/// kernel times. Throws `Error` unless the design is for NPU1 or NPU2 and has that sequence and its configuration.
[[nodiscard]] Image image_of(const compiled::CompiledDesign& design, std::size_t sequence);

/// A simulator that is ready to play the design's first sequence. `times` are in the design's own columns, and every
/// report is to carry the `notes`.
[[nodiscard]] std::unique_ptr<Simulator> load_design(const compiled::CompiledDesign& design,
                                                     std::vector<KernelTime> times = {},
                                                     std::vector<std::string> notes = {},
                                                     std::vector<KeptFile> files = {});

}  // namespace aieutil::sim
