#pragma once

#include "driver/device.hpp"
#include "model/platform.hpp"

namespace aieutil::status {

/// Touches no register. What the device will not tell stays empty, and its readiness says why.
[[nodiscard]] PlatformReport describe_platform(Device& device, boards::Readiness readiness);

}  // namespace aieutil::status
