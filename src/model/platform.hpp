#pragma once

#include <optional>

#include "boards/readiness.hpp"
#include "driver/device_facts.hpp"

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

}  // namespace aieutil::status
