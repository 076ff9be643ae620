#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/timeline/timeline.hpp"
#include "model/clock_sample.hpp"

namespace aieutil::host_spans {

/// A count of cycles as a point of the timeline, less the lead of the timer that counted it.
[[nodiscard]] timeline::Tick tick_of(Cycles cycle, std::int64_t timer_offset = 0);

/// How well the tiles' time is known on the host's clock.
struct Alignment {
  enum class Method : std::uint8_t {
    /// One sample and the nominal rate.
    offset,
    /// A straight line passes through the samples.
    offset_and_drift,
    /// None does, as on the simulator or after a change of frequency, so each sample is joined to the next.
    piecewise,
  };

  Method method = Method::offset;
  std::size_t samples = 0;
  /// Taken before the timer was last reset, and not used.
  std::size_t samples_before_reset = 0;
  /// No tile time within the sampled stretch is further than this from where it is shown.
  Nanoseconds error;
  /// For `offset_and_drift`: the rate by the host's clock, and its difference from the nominal one.
  std::optional<Megahertz> measured_rate;
  std::optional<double> drift_ppm;
};
constexpr auto enum_names(Alignment::Method /*tag*/) {
  return std::to_array<std::string_view>({"offset", "offset_and_drift", "piecewise"});
}

/// A sentence or two that state the error.
[[nodiscard]] std::string describe(const Alignment& alignment);

/// Relates the reference timer to the host's clock and to the device's uptime. Later never maps to earlier.
class ClockMap {
 public:
  /// Nothing if there is no sample, or if neither the samples nor `nominal` give a rate.
  [[nodiscard]] static std::optional<ClockMap> fit(std::span<const ClockSample> samples,
                                                   const std::optional<Clock>& nominal);

  [[nodiscard]] const Alignment& alignment() const { return alignment_; }
  [[nodiscard]] Nanoseconds host_time(timeline::Tick cycle) const;
  [[nodiscard]] timeline::Tick cycle_at_uptime(Nanoseconds uptime) const;
  /// The uptime of the first sample.
  [[nodiscard]] Nanoseconds first_uptime() const { return Nanoseconds{by_uptime_.knots.front().from}; }
  /// From the first sample to the last, by the host's clock: the time for which the tiles were recorded.
  [[nodiscard]] timeline::Stretch sampled() const { return sampled_; }
  /// The straight line, unless the method is `piecewise`.
  [[nodiscard]] timeline::HostLink link() const;

 private:
  struct Knot {
    std::int64_t from = 0;
    std::int64_t to = 0;
  };
  /// Straight between knots, and with `outer_slope` beyond the first and the last.
  struct Curve {
    std::vector<Knot> knots;
    double outer_slope = 1;

    [[nodiscard]] std::int64_t operator()(std::int64_t from) const;
  };

  bool fit_line(std::span<const ClockSample> samples, const std::optional<Clock>& nominal);
  void join_samples(std::span<const ClockSample> samples);

  Alignment alignment_;
  timeline::Stretch sampled_;
  Curve to_host_;
  Curve by_uptime_;
};

}  // namespace aieutil::host_spans
