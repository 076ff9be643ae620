#pragma once

#include <optional>

#include "boards/kernel.hpp"
#include "boards/readiness.hpp"
#include "driver/error_log.hpp"

namespace aieutil::boards {

/// The errors of one platform's drivers in /dev/kmsg, dated where the machine's clocks allow. A log that cannot be
/// read is a source with a problem.
[[nodiscard]] ErrorLog read_live_log(Kernel& kernel, Platform platform);
/// A log with no source yet, that knows when it was made.
[[nodiscard]] ErrorLog empty_log(Kernel& kernel);

[[nodiscard]] bool has_live_log(Kernel& kernel);
[[nodiscard]] std::optional<Obstacle> kernel_log_obstacle(Kernel& kernel);

}  // namespace aieutil::boards
