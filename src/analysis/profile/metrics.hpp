#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/enum_names.hpp"

namespace aieutil::profile {

/// A figure that is derived from counts. docs/metrics.md has the formulas.
enum class Metric : std::uint8_t {
  bytes,
  bytes_requested,
  throughput_mb_s,
  run_throughput_mb_s,
  peak_mb_s,
  peak_percent,
  transfer_percent,
  transfer_time_ns,
  stalled_percent,
  stalled_time_ns,
  idle_percent,
  idle_time_ns,
  packets,
  active_percent,
  utilization_percent,
  transfer_cycles,
  arrival_cycles,
  latency_cycles,
  latency_ns,
};
constexpr auto enum_names(Metric /*tag*/) {
  return std::to_array<std::string_view>({"bytes", "bytes_requested", "throughput_mb_s", "run_throughput_mb_s",
                                          "peak_mb_s", "peak_percent", "transfer_percent", "transfer_time_ns",
                                          "stalled_percent", "stalled_time_ns", "idle_percent", "idle_time_ns",
                                          "packets", "active_percent", "utilization_percent", "transfer_cycles",
                                          "arrival_cycles", "latency_cycles", "latency_ns"});
}

struct Figure {
  Metric metric = Metric::bytes;
  /// Nothing if a count or the clock that it needs is missing.
  std::optional<double> value;
  /// It rests on an estimated count, or on a window that the host's clock measured.
  bool estimated = false;
};

}  // namespace aieutil::profile
