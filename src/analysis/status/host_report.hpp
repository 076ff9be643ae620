#pragma once

#include <optional>
#include <string>
#include <vector>

#include "boards/kernel.hpp"
#include "boards/readiness.hpp"
#include "driver/device_facts.hpp"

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

}  // namespace aieutil::status
