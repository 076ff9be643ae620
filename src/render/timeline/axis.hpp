#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "analysis/timeline/timeline.hpp"

namespace aieutil::timeline {

/// Maps one domain's ticks to a file's whole units. Later ticks never map to earlier units.
struct Scale {
  Tick origin;
  double units_per_tick = 1;
  double offset = 0;

  [[nodiscard]] std::uint64_t operator()(Tick tick) const {
    constexpr double latest = 9e18;
    // The difference is taken in integers, because a double cannot hold a host's time to the nanosecond.
    const auto ticks =
        static_cast<std::int64_t>(static_cast<std::uint64_t>(tick.value) - static_cast<std::uint64_t>(origin.value));
    const double units = static_cast<double>(ticks) * units_per_tick + offset + 0.5;
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::min(std::max(units, 0.0), latest)));
  }
};

/// The time axis of a file, which starts at the earliest event.
class Axis {
 public:
  Axis(const TimeBase& time_base, const Outline& outline);

  /// True if no clock is known and there is no host time either, so that the axis is plain cycles.
  [[nodiscard]] bool counts_cycles() const { return !rate_ && !has_host_; }
  [[nodiscard]] bool has_host() const { return has_host_; }
  [[nodiscard]] const std::optional<Megahertz>& rate() const { return rate_; }
  /// Without a clock, a cycle is taken as a nanosecond.
  [[nodiscard]] Scale scale(Domain domain, double units_per_nanosecond) const;
  /// What the reader must know about the axis, then the outline's notes.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  [[nodiscard]] double nanoseconds_per_cycle() const { return rate_ ? 1000 / rate_->value : 1; }
  void describe(const TimeBase& time_base, bool has_tiles);

  std::optional<Megahertz> rate_;
  bool has_host_ = false;
  Tick first_cycle_;
  Tick first_host_time_;
  /// Nanoseconds from the first host time to the first cycle.
  double tile_lag_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace aieutil::timeline
