#include "measure/readings/platform.hpp"

namespace aieutil::status {

PlatformReport describe_platform(Device& device, boards::Readiness readiness) {
  PlatformReport report{.info = device.info(), .readiness = std::move(readiness)};
  try {
    report.clock = device.clock();
    if (const std::optional<LoadedDesign> design = device.loaded_design()) report.partition = design->partition;
  } catch (const boards::Blocked&) {
    // The readiness has this obstacle already.
  }
  return report;
}

}  // namespace aieutil::status
