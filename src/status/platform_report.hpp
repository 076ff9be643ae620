#pragma once

#include <optional>
#include <vector>

#include "boards/readiness.hpp"
#include "driver/device.hpp"
#include "report/section.hpp"

namespace aieutil::status {

/// One device: what it is, what it runs and what it can do.
struct PlatformReport {
  DeviceInfo info;
  boards::Readiness readiness;
  std::optional<Clock> clock;
  /// The columns of the loaded design.
  std::optional<Partition> partition;

  static void fields(auto& self, auto& field) {
    field("info", self.info);
    field("readiness", self.readiness);
    field("clock", self.clock);
    field("partition", self.partition);
  }
};

/// Touches no register. What the device will not tell stays empty, and its readiness says why.
[[nodiscard]] PlatformReport describe_platform(Device& device, boards::Readiness readiness);

void print(const PlatformReport& report, Page& page);
/// The value of `platforms`.
[[nodiscard]] Json report_json(const PlatformReport& report);
[[nodiscard]] Json xbutil_json(const PlatformReport& report);

/// What a device can do and what stands in the way, as the host report shows it too.
void print_abilities(const boards::Readiness& readiness, Page& page);
/// Adds `abilities` and `obstacles` to an object.
void add_abilities(const boards::Readiness& readiness, Json& object);
void print_obstacles(const std::vector<boards::Obstacle>& obstacles, Page& page);

}  // namespace aieutil::status
