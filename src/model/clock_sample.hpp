#pragma once

#include "base/units.hpp"

namespace aieutil {
class JsonField;
}

namespace aieutil::host_spans {

/// No host time or cycle count is taken to be above this, which leaves room to add and subtract a few.
constexpr std::int64_t latest_tick = std::int64_t{1} << 60;

/// One reading of the capture's reference timer, between two of the host's CLOCK_MONOTONIC.
struct ClockSample {
  Nanoseconds before;
  Cycles timer;
  Nanoseconds after;
  /// The device's, which is the clock of its errors and polls.
  Nanoseconds uptime;

  static void fields(auto& self, auto& field) {
    field("before_ns", self.before);
    field("timer", self.timer);
    field("after_ns", self.after);
    field("uptime_ns", self.uptime);
  }
  void validate(const JsonField& field) const;
};

}  // namespace aieutil::host_spans
