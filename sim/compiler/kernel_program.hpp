#pragma once

#include <vector>

#include "sim/compiler/kernel_edges.hpp"

namespace aieutil::sim {

/// Writes the steps of a kernel's iteration, lays its timestamp buffer, and enables its core. All of the tile's other
/// memory has been taken by now.
void lay_kernel(Layout& layout, const Kernel& kernel, std::vector<Handover> handovers);

}  // namespace aieutil::sim
