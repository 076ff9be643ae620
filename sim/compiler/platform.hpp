#pragma once

// What AMD's driver sets up beside every design.

#include "driver/device.hpp"
#include "sim/compiler/layout.hpp"

namespace aieutil::sim {

/// Clocks, the error broadcast and, on Versal, ECC scrubbing. No tile is ungated after this.
void set_up_platform(Layout& layout);

/// The reservations that go with it.
[[nodiscard]] bool is_taken_by_platform(const Geometry& geometry, Resource resource);

}  // namespace aieutil::sim
