#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/strong.hpp"

namespace aieutil {

using Cycles = Quantity<struct CyclesTag, std::uint64_t>;
using Nanoseconds = Quantity<struct NanosecondsTag, std::int64_t>;
using Megahertz = Strong<struct MegahertzTag, double>;

/// The array's clock, and where the figure came from ("device", "design metadata", "--clock").
struct Clock {
  Megahertz rate;
  std::string source;

  static void fields(auto& self, auto& field) {
    field("mhz", self.rate);
    field("source", self.source);
  }
};

[[nodiscard]] constexpr Nanoseconds microseconds(std::int64_t count) { return Nanoseconds{count * 1'000}; }
[[nodiscard]] constexpr Nanoseconds milliseconds(std::int64_t count) { return Nanoseconds{count * 1'000'000}; }
[[nodiscard]] constexpr double to_seconds(Nanoseconds time) { return static_cast<double>(time.value) / 1e9; }

/// The conversions round to the nearest whole unit, and saturate.
[[nodiscard]] Nanoseconds from_seconds(double seconds);
[[nodiscard]] Nanoseconds to_time(Cycles cycles, Megahertz clock);
[[nodiscard]] Cycles to_cycles(Nanoseconds time, Megahertz clock);

/// "16,384".
[[nodiscard]] std::string format_count(std::uint64_t count);
/// "812 ns", "104.3 us", "2.000 s".
[[nodiscard]] std::string format_time(Nanoseconds time);
/// "512 bytes", "8 MiB", "161.6 KiB".
[[nodiscard]] std::string format_bytes(std::uint64_t bytes);
/// xbutil's layout, in real UTC: "Tue Nov  8 14:11:28 2022 GMT".
[[nodiscard]] std::string format_utc(Nanoseconds since_epoch);

/// The host's CLOCK_REALTIME and CLOCK_MONOTONIC.
[[nodiscard]] Nanoseconds host_wall_time();
[[nodiscard]] Nanoseconds host_monotonic_time();

/// "12.5%", or "-" for a figure that was not measured. Only exactly none or all reads 0.0% or 100.0%.
[[nodiscard]] std::string format_percent(std::optional<double> percent);

}  // namespace aieutil
