#include "host_spans/clock_sample.hpp"

#include "base/json_field.hpp"
#include "driver/driver.hpp"

namespace aieutil::host_spans {

void ClockSample::validate(const JsonField& field) const {
  const bool in_order = Nanoseconds{} <= before && before <= after && after.value <= latest_tick;
  const bool in_range = timer.value <= latest_tick && uptime.value >= 0 && uptime.value <= latest_tick;
  if (!in_order || !in_range) field.fail("these are not readings of a clock");
}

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
