#pragma once

#include <optional>
#include <vector>

#include "driver/device.hpp"
#include "model/clock_sample.hpp"
#include "model/design.hpp"
#include "model/platform.hpp"
#include "model/progress.hpp"
#include "model/routes.hpp"
#include "model/snapshot.hpp"
#include "model/stamp_log.hpp"

namespace aieutil::status {

/// Touches no register. What the device will not tell stays empty, and its readiness says why.
[[nodiscard]] PlatformReport describe_platform(Device& device, boards::Readiness readiness);

/// Reads the design's partition in one step, and writes nothing. The routes last as long as the design.
[[nodiscard]] Routes read_routes(Device& device, const Design& design);

/// Reads the design's partition in one step. It writes nothing, and reads no register that a read would change.
[[nodiscard]] ArraySnapshot take_snapshot(Device& device, const Design& design);

}  // namespace aieutil::status

namespace aieutil::diagnosis {

/// Two snapshots. They are `first_wait` apart, unless kernels or data wait and nothing moves: then it watches the
/// ports too, and looks again and again until something moves, or until `long_stillness` has passed.
[[nodiscard]] std::vector<status::ArraySnapshot> observe(Device& device, const Design& design);

}  // namespace aieutil::diagnosis

namespace aieutil::timestamps {

/// Finds the buffers in the memory of the design's cores and their neighbours, and measures how far each writer's timer
/// is from `reference` (by default the first writer). It only reads, in a step of its own.
[[nodiscard]] StampLog read_from_device(Device& device, const Design& design, std::optional<Unit> reference = {});

}  // namespace aieutil::timestamps

namespace aieutil::host_spans {

/// It only reads, in a step of its own. All samples of a capture use the reference of its trace and its timestamps.
[[nodiscard]] ClockSample sample_clocks(Device& device, Unit reference);

}  // namespace aieutil::host_spans
