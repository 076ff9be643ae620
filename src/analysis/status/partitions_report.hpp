#pragma once

#include <vector>

#include "model/platform.hpp"

namespace aieutil::status {

/// Who has which columns of the array, and how busy they are.
struct PartitionsReport {
  struct Row {
    Partition columns;
    /// Only an NPU has any.
    std::vector<boards::HardwareContext> contexts;
  };

  /// From west to east.
  std::vector<Row> partitions;
  /// In percent, from column 0 on; empty where the driver does not give it.
  std::vector<std::uint32_t> column_loads;
  /// The PID and id of each context are those that $AIEUTIL_NPU_PID takes.
  bool is_npu = false;
};

/// Throws `Error` if the driver could not be asked, which is not the same as having no partition.
[[nodiscard]] PartitionsReport partitions_report(const PlatformReport& platform);

}  // namespace aieutil::status
