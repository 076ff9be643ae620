#pragma once

#include "driver/device.hpp"
#include "model/snapshot.hpp"

namespace aieutil::status {

/// Reads the design's partition in one step. It writes nothing, and reads no register that a read would change.
[[nodiscard]] ArraySnapshot take_snapshot(Device& device, const Design& design);

}  // namespace aieutil::status
