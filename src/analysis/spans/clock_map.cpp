#include "analysis/spans/clock_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace aieutil::host_spans {
namespace {

using timeline::Tick;

/// A line that misses a sample by more than this part of the time between two samples is not their line.
constexpr double line_tolerance = 0.02;
/// Two samples always lie on a line. It is believed if its rate is this near to the nominal one.
constexpr double rate_tolerance = 0.01;

std::int64_t bounded(double ticks) {
  constexpr auto limit = static_cast<double>(latest_tick);
  return std::llround(std::clamp(ticks, -limit, limit));
}

std::int64_t width_of(const ClockSample& sample) { return (sample.after - sample.before).value; }
std::int64_t middle_of(const ClockSample& sample) { return sample.before.value + width_of(sample) / 2; }
std::int64_t timer_of(const ClockSample& sample) { return tick_of(sample.timer).value; }

/// The samples since any of the clocks last went back.
std::span<const ClockSample> last_rising_run(std::span<const ClockSample> samples) {
  std::size_t first = samples.size() - 1;
  for (; first > 0; --first) {
    const ClockSample& earlier = samples[first - 1];
    const ClockSample& later = samples[first];
    if (later.timer < earlier.timer || later.before < earlier.after || later.uptime < earlier.uptime) break;
  }
  return samples.subspan(first);
}

/// A sample during which the host lost the processor says little.
std::vector<ClockSample> quick_samples(std::span<const ClockSample> samples) {
  std::vector<ClockSample> quick(samples.begin(), samples.end());
  const auto median = quick.begin() + static_cast<std::ptrdiff_t>(quick.size() / 2);
  std::ranges::nth_element(quick, median, {}, width_of);
  const std::int64_t widest = 4 * width_of(*median) + 100;
  quick.assign(samples.begin(), samples.end());
  std::erase_if(quick, [&](const ClockSample& sample) { return width_of(sample) > widest; });
  return quick;
}

/// Host time against cycles, both counted from the first sample so that a double holds them exactly.
struct Line {
  double intercept = 0;
  double slope = 0;
};

double cycles_since(const ClockSample& first, const ClockSample& sample) {
  return static_cast<double>(timer_of(sample) - timer_of(first));
}
double time_since(const ClockSample& first, const ClockSample& sample) {
  return static_cast<double>(middle_of(sample) - middle_of(first));
}

/// The slope is not a number if the timer stood still.
Line least_squares(std::span<const ClockSample> samples) {
  const ClockSample& first = samples.front();
  double mean_cycles = 0;
  double mean_time = 0;
  for (const ClockSample& sample : samples) {
    mean_cycles += cycles_since(first, sample) / static_cast<double>(samples.size());
    mean_time += time_since(first, sample) / static_cast<double>(samples.size());
  }
  double covariance = 0;
  double variance = 0;
  for (const ClockSample& sample : samples) {
    const double cycles = cycles_since(first, sample) - mean_cycles;
    covariance += cycles * (time_since(first, sample) - mean_time);
    variance += cycles * cycles;
  }
  const double slope = variance > 0 ? covariance / variance : std::nan("");
  return {.intercept = mean_time - slope * mean_cycles, .slope = slope};
}

}  // namespace

Tick tick_of(Cycles cycle, std::int64_t timer_offset) {
  return Tick{static_cast<std::int64_t>(std::min<std::uint64_t>(cycle.value, latest_tick)) -
              std::clamp(timer_offset, -latest_tick, latest_tick)};
}

std::int64_t ClockMap::Curve::operator()(std::int64_t from) const {
  from = std::clamp(from, -2 * latest_tick, 2 * latest_tick);
  const auto next = std::ranges::upper_bound(knots, from, {}, &Knot::from);
  const Knot& base = next == knots.begin() ? *next : next[-1];
  const auto distance = static_cast<double>(from - base.from);
  if (next == knots.begin() || next == knots.end()) return base.to + bounded(distance * outer_slope);
  const double share = distance / static_cast<double>(next->from - base.from);
  return std::min(next->to, base.to + bounded(share * static_cast<double>(next->to - base.to)));
}

bool ClockMap::fit_line(std::span<const ClockSample> samples, const std::optional<Clock>& nominal) {
  const std::vector<ClockSample> quick = quick_samples(samples);
  const Line line = least_squares(quick);
  if (!(line.slope > 0)) return false;
  const ClockSample& first = quick.front();
  const auto miss_of = [&](const ClockSample& sample) {
    return std::abs(line.intercept + line.slope * cycles_since(first, sample) - time_since(first, sample));
  };
  // The timer was read at some moment between a sample's two host readings; any of them could be the true one.
  double error = 0;
  for (const ClockSample& sample : quick)
    error = std::max(error, miss_of(sample) + static_cast<double>(width_of(sample)) / 2);
  const double spacing = time_since(samples.front(), samples.back()) / static_cast<double>(samples.size() - 1);
  const bool fits = std::ranges::all_of(samples, [&](const ClockSample& sample) {
    return miss_of(sample) <= static_cast<double>(width_of(sample) + width_of(first)) + line_tolerance * spacing;
  });
  const Megahertz rate{1000 / line.slope};
  const std::optional<double> drift = nominal ? std::optional(rate.value / nominal->rate.value - 1) : std::nullopt;
  if (!fits || (quick.size() == 2 && std::abs(drift.value_or(1)) > rate_tolerance)) return false;
  to_host_ = {.knots = {{.from = timer_of(first), .to = middle_of(first) + bounded(line.intercept)}},
              .outer_slope = line.slope};
  alignment_.method = Alignment::Method::offset_and_drift;
  alignment_.error = Nanoseconds{bounded(std::ceil(error)) + 1};
  alignment_.measured_rate = rate;
  if (drift) alignment_.drift_ppm = *drift * 1e6;
  return true;
}

/// All that is known of a cycle between two samples is that it came between them.
void ClockMap::join_samples(std::span<const ClockSample> samples) {
  alignment_.method = samples.size() == 1 ? Alignment::Method::offset : Alignment::Method::piecewise;
  const ClockSample* previous = &samples.front();
  for (const ClockSample& sample : samples) {
    to_host_.knots.push_back({.from = timer_of(sample), .to = middle_of(sample)});
    // While the timer stands still there is no cycle to misplace.
    const Nanoseconds earliest = sample.timer == previous->timer ? sample.before : previous->before;
    alignment_.error = std::max(alignment_.error, sample.after - earliest);
    previous = &sample;
  }
}

std::optional<ClockMap> ClockMap::fit(std::span<const ClockSample> samples, const std::optional<Clock>& nominal) {
  if (samples.empty()) return std::nullopt;
  const std::span<const ClockSample> run = last_rising_run(samples);
  const double cycles = cycles_since(run.front(), run.back());
  const double time = time_since(run.front(), run.back());
  const bool rate_known = nominal && nominal->rate.value > 0;
  if (!rate_known && (cycles <= 0 || time <= 0)) return std::nullopt;
  const double nanoseconds_per_cycle = rate_known ? 1000 / nominal->rate.value : time / cycles;

  ClockMap map;
  map.alignment_ = {.samples = run.size(), .samples_before_reset = samples.size() - run.size()};
  map.sampled_ = {Tick{run.front().before.value}, Tick{run.back().after.value}};
  map.to_host_.outer_slope = nanoseconds_per_cycle;
  if (!map.fit_line(run, rate_known ? nominal : std::nullopt)) map.join_samples(run);
  map.by_uptime_.outer_slope = 1 / nanoseconds_per_cycle;
  for (const ClockSample& sample : run)
    map.by_uptime_.knots.push_back({.from = sample.uptime.value, .to = timer_of(sample)});
  return map;
}

Nanoseconds ClockMap::host_time(Tick cycle) const { return Nanoseconds{to_host_(cycle.value)}; }

Tick ClockMap::cycle_at_uptime(Nanoseconds uptime) const { return Tick{by_uptime_(uptime.value)}; }

timeline::HostLink ClockMap::link() const {
  const Knot& knot = to_host_.knots.front();
  return {.tile = Tick{knot.from}, .host = Tick{knot.to}, .measured_rate = alignment_.measured_rate};
}

std::string describe(const Alignment& alignment) {
  std::string text =
      fmt::format("The alignment error of host and tile clocks is at most {}", format_time(alignment.error));
  switch (alignment.method) {
    case Alignment::Method::offset:
      text += " at the one sample; drift was not measured, so it grows away from there.";
      break;
    case Alignment::Method::offset_and_drift:
      text += fmt::format(" ({}, {:.3f} MHz{}).", count_of(alignment.samples, "sample"), alignment.measured_rate->value,
                          alignment.drift_ppm ? fmt::format(", drift {:+.1f} ppm", *alignment.drift_ppm) : "");
      break;
    case Alignment::Method::piecewise:
      text += fmt::format(
          ", the longest wait between its {}. No steady rate fits them, as on a simulator or after a change "
          "of frequency, so tile time is stretched from each sample to the next.",
          count_of(alignment.samples, "sample"));
      break;
  }
  if (alignment.samples_before_reset == 0) return text;
  return text + " The tile timer was reset while recording, and what came before that is misplaced.";
}

}  // namespace aieutil::host_spans
