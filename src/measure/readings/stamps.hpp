#pragma once

#include "driver/device.hpp"
#include "model/design.hpp"
#include "model/stamp_log.hpp"

namespace aieutil::timestamps {

/// Finds the buffers in the memory of the design's cores and their neighbours, and measures how far each writer's timer
/// is from `reference` (by default the first writer). It only reads, in a step of its own.
[[nodiscard]] StampLog read_from_device(Device& device, const Design& design, std::optional<Unit> reference = {});

}  // namespace aieutil::timestamps
