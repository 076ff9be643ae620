#pragma once

#include <string>
#include <vector>

namespace aieutil::testing {

/// What a whole process took.
struct ProcessCost {
  /// User and system time, of all its threads.
  double cpu_seconds = 0;
  double wall_seconds = 0;
  double peak_mib = 0;
};

/// Runs a command, which must succeed, `runs` times, and gives the run of the median processor time. All
/// that it prints goes to `output`.
[[nodiscard]] ProcessCost median_cost(std::size_t runs, const std::vector<std::string>& command,
                                      const std::string& output = "/dev/null");

}  // namespace aieutil::testing
