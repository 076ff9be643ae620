#pragma once

#include "analysis/trace/trace_report.hpp"

namespace aieutil::trace {

/// One `--macs [KERNEL=]COUNT:TYPE`.
struct MacCount {
  /// Empty for the kernel that takes most of each core's time.
  std::string kernel;
  std::uint64_t count = 0;
  std::string type;
};

/// Throws `UsageError`.
[[nodiscard]] std::vector<MacCount> parse_macs(const std::vector<std::string>& options);

/// Gives region groups their rates. Throws `UsageError` for a count that no group takes.
void add_mac_rates(TraceReport& report, const std::vector<MacCount>& counts, std::optional<Generation> generation);

}  // namespace aieutil::trace
