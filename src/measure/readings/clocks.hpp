#pragma once

#include "driver/device.hpp"
#include "model/clock_sample.hpp"

namespace aieutil::host_spans {

/// It only reads, in a step of its own. All samples of a capture use the reference of its trace and its timestamps.
[[nodiscard]] ClockSample sample_clocks(Device& device, Unit reference);

}  // namespace aieutil::host_spans
