#pragma once

#include <cstdint>
#include <string_view>

#include "base/enum_names.hpp"
#include "base/source.hpp"

namespace aieutil::profile {

enum class WindowKind : std::uint8_t {
  /// From `configure` to now, in one reading.
  since_configure,
  /// From the first poll to the last.
  polled,
  /// From the first rows of one of XRT's files to the last.
  xrt_csv,
};
constexpr auto enum_names(WindowKind /*tag*/) {
  return std::to_array<std::string_view>({"since_configure", "polled", "xrt_csv"});
}

/// The raw counters of a capture: what a `Poller` wrote, which includes the set-up, or one of XRT's
/// aie_profile_*.csv files. Either is streamed, never held whole.
struct ProfileReadings {
  /// The largest file that is read.
  static constexpr std::uint64_t most_bytes = std::uint64_t{64} << 30;

  SharedSource source;
};

[[nodiscard]] bool looks_like_poll_log(const Source& source);
[[nodiscard]] bool looks_like_xrt_csv(const Source& source);

}  // namespace aieutil::profile
