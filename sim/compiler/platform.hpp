#pragma once

// What AMD's driver sets up beside every design.

#include "compiler/layout.hpp"
#include "driver/device.hpp"

namespace aieutil::sim {

/// Clocks, the error broadcast and, on Versal, ECC scrubbing. No tile is ungated after this.
void set_up_platform(Layout& layout);

/// The reservations that go with it.
[[nodiscard]] bool is_taken_by_platform(const Geometry& geometry, Resource resource);

}  // namespace aieutil::sim
