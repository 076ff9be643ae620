#pragma once

#include <optional>
#include <string>
#include <vector>

#include "boards/kernel.hpp"
#include "boards/readiness.hpp"
#include "driver/device_facts.hpp"
#include "model/platform.hpp"

namespace aieutil::status {

struct HostDevice {
  DeviceInfo info;
  boards::Readiness readiness;
};

struct HostDriver {
  std::string name;
  std::optional<std::string> version;
};

/// The machine, its drivers and its devices. What could not be found out stays empty.
struct HostReport {
  boards::MachineFacts machine;
  std::optional<std::string> distribution;
  std::optional<std::string> model;
  std::optional<std::uint64_t> memory_bytes;
  /// Of the installed XRT, which we do not need.
  std::optional<std::string> xrt_version;
  std::vector<HostDriver> drivers;
  std::vector<HostDevice> devices;
  /// What hinders the machine as a whole.
  std::vector<boards::Obstacle> obstacles;
};

/// `devices` are in the order of their indexes.
[[nodiscard]] HostReport describe_host(boards::Kernel& kernel, std::vector<HostDevice> devices);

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
