#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "boards/kernel.hpp"

namespace aieutil::boards {

/// What /proc/PID/fdinfo says of an open DRM node.
struct ClientTime {
  /// Descriptors of one open file share it.
  std::optional<std::uint64_t> client;
  Nanoseconds busy;
};

/// Nothing if the driver keeps no time.
[[nodiscard]] std::optional<ClientTime> parse_fdinfo(std::string_view text);

/// For how long a process has had a job outstanding on `node`, such as "/dev/accel/accel0". Nothing if the driver does
/// not say, or the process is another user's.
[[nodiscard]] std::optional<Nanoseconds> busy_time_of(Kernel& kernel, std::int64_t pid, const std::string& node);

}  // namespace aieutil::boards
