#include "model/clock_sample.hpp"

#include "base/json_field.hpp"

namespace aieutil::host_spans {

void ClockSample::validate(const JsonField& field) const {
  const bool in_order = Nanoseconds{} <= before && before <= after && after.value <= latest_tick;
  const bool in_range = timer.value <= latest_tick && uptime.value >= 0 && uptime.value <= latest_tick;
  if (!in_order || !in_range) field.fail("these are not readings of a clock");
}

}  // namespace aieutil::host_spans
