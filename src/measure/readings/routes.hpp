#pragma once

#include "driver/device.hpp"
#include "model/routes.hpp"

namespace aieutil::status {

/// Reads the design's partition in one step, and writes nothing. The routes last as long as the design.
[[nodiscard]] Routes read_routes(Device& device, const Design& design);

}  // namespace aieutil::status
