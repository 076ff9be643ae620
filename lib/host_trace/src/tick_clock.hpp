#pragma once

#include <cstdint>

namespace aieutil::host_trace::detail {

/// Turns the processor's ticks into CLOCK_MONOTONIC, by comparing the two at each flush.
class TickClock {
 public:
  TickClock();

  /// Call it after taking the events that are to be converted, so that none is extrapolated forwards.
  void compare();
  [[nodiscard]] std::int64_t to_ns(std::uint64_t ticks) const {
    const auto ago = static_cast<std::int64_t>(latest_.ticks - ticks);
    return latest_.ns - static_cast<std::int64_t>(static_cast<double>(ago) * ns_per_tick_);
  }

 private:
  struct Reading {
    std::uint64_t ticks = 0;
    std::int64_t ns = 0;
  };
  static Reading read_both();

  /// The rate is measured from `base_`, which `next_base_` replaces now and then, to follow a slewed clock.
  Reading base_;
  Reading next_base_;
  Reading latest_;
  double ns_per_tick_ = 1;
};

}  // namespace aieutil::host_trace::detail
