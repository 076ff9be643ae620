#include "measure/readings/readings.hpp"

#include "driver/driver.hpp"
#include "formats/status/array_reader.hpp"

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

Routes read_routes(Device& device, const Design& design) {
  const DeviceStep step(device);
  return read_routes(device, design, [&](Tile tile) { return device.is_gated(tile); });
}

ArraySnapshot take_snapshot(Device& device, const Design& design) {
  const Nanoseconds uptime = device.uptime();
  const DeviceStep step(device);
  ArraySnapshot snapshot = read_snapshot(device, design, [&](Tile tile) { return device.is_gated(tile); });
  snapshot.uptime = uptime;
  snapshot.jobs = device.jobs();
  return snapshot;
}

}  // namespace aieutil::status

namespace aieutil::host_spans {

ClockSample sample_clocks(Device& device, Unit reference) {
  const std::optional<Geometry> geometry = device.info().geometry;
  if (!geometry) throw Error("this device shows no array, so it has no timer to compare with the host's clock");
  // Opening the step may be slow, so it stays outside the two readings.
  const DeviceStep step(device);
  Driver driver(device, *geometry);
  return {.before = host_monotonic_time(),
          .timer = driver.read_timer(reference),
          .after = host_monotonic_time(),
          .uptime = device.uptime()};
}

}  // namespace aieutil::host_spans
