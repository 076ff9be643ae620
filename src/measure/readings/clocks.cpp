#include "measure/readings/clocks.hpp"

#include "driver/driver.hpp"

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
