#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arch/events.hpp"
#include "model/context.hpp"
#include "model/profile_readings.hpp"
#include "model/report_options.hpp"

namespace aieutil::profile {

/// A figure that is derived from counts. docs/metrics.md has the formulas.
enum class Metric : std::uint8_t {
  bytes,
  bytes_requested,
  throughput_mb_s,
  run_throughput_mb_s,
  peak_mb_s,
  peak_percent,
  transfer_percent,
  transfer_time_ns,
  stalled_percent,
  stalled_time_ns,
  idle_percent,
  idle_time_ns,
  packets,
  active_percent,
  utilization_percent,
  transfer_cycles,
  arrival_cycles,
  latency_cycles,
  latency_ns,
};
constexpr auto enum_names(Metric /*tag*/) {
  return std::to_array<std::string_view>({"bytes", "bytes_requested", "throughput_mb_s", "run_throughput_mb_s",
                                          "peak_mb_s", "peak_percent", "transfer_percent", "transfer_time_ns",
                                          "stalled_percent", "stalled_time_ns", "idle_percent", "idle_time_ns",
                                          "packets", "active_percent", "utilization_percent", "transfer_cycles",
                                          "arrival_cycles", "latency_cycles", "latency_ns"});
}

struct Figure {
  Metric metric = Metric::bytes;
  /// Nothing if a count or the clock that it needs is missing.
  std::optional<double> value;
  /// It rests on an estimated count, or on a window that the host's clock measured.
  bool estimated = false;
};

/// How far a count can be trusted. Only the first two have a value.
enum class Standing : std::uint8_t { exact, estimated, not_measured, not_armed, possibly_wrapped };
constexpr auto enum_names(Standing /*tag*/) {
  return std::to_array<std::string_view>({"exact", "estimated", "not measured", "not armed", "possibly wrapped"});
}

/// One event over the window.
struct EventCount {
  /// The module that raises it, and its name and number there.
  Module source = Module::core;
  std::string event;
  EventId id;
  std::optional<SwitchPort> port;
  std::optional<DmaChannel> channel;
  /// The design's name for the port or channel, where the entry watches several.
  std::optional<std::string> label;

  Standing standing = Standing::not_measured;
  /// The cycles in which the event was high, scaled to the whole window if it is an estimate.
  std::optional<std::uint64_t> value;
  /// What the counter did see, if that is not `value`: the true count is at least this.
  std::optional<std::uint64_t> at_least;
  /// Of the entry's cycles.
  std::optional<double> percent;
  /// The part of the window in which it had a counter, from 0 to 1.
  double coverage = 0;
  /// Why there is no value.
  std::string detail;
};

/// One module, or one watched port or channel of it.
struct ProfileEntry {
  Unit unit;
  /// The kernel, buffer or port; empty if unknown.
  std::string name;
  std::optional<Direction> direction;
  std::optional<std::uint8_t> channel;
  /// Empty if unknown.
  std::string metric_set;
  /// The window, as this tile's timer saw it.
  std::optional<Cycles> cycles;
  /// The timer was reset within the window, so `cycles`, if known, comes from the host's clock.
  bool timer_reset = false;
  std::vector<EventCount> counters;
  /// Those that apply, in the order of `Metric`.
  std::vector<Figure> metrics;
  /// The port at the other end of a latency.
  std::string peer;
  /// Why a latency or a byte count has no result.
  std::string detail;
  /// What a port moves in a cycle in which it runs.
  unsigned word_bytes = 4;

  /// Nothing if it does not apply or was not measured.
  [[nodiscard]] std::optional<double> metric(Metric wanted) const;
  /// The first counter of that name; null if there is none.
  [[nodiscard]] const EventCount* find(std::string_view event) const;
};

/// One reading of one counter.
struct Sample {
  /// Positions in `ProfileReport::tiles` and in that entry's `counters`.
  std::size_t entry = 0;
  std::size_t counter = 0;
  /// By the host's clock, from the start of the window.
  Nanoseconds time;
  /// The tile's timer as read, and the cycles from the start of the window.
  Cycles timer;
  Cycles cycle;
  /// The running count, extended to 64 bits; of a rotated event, what its turns have seen. Nothing from the moment
  /// at which a wrap could have been missed.
  std::optional<std::uint64_t> value;
  /// Since the reading before: `increase` in `elapsed` cycles. Nothing for the first, or if a wrap could hide in it.
  std::optional<std::uint32_t> increase;
  Cycles elapsed;
};

struct Window {
  WindowKind kind = WindowKind::since_configure;
  /// The longest of the entries'.
  std::optional<Cycles> cycles;
  /// The readings of each counter, with the one that begins the window.
  std::uint64_t polls = 0;
  /// False if the recording was cut short.
  bool complete = true;
};

/// The part of the window in which the graph ran.
struct GraphRun {
  Cycles cycles;
  /// False if the cores' own counts gave it. Otherwise it was told from the readings, or from some of the cores.
  bool estimated = false;
};

/// A core's count of ACTIVE.
struct CoreRun {
  Cycles enabled;
  /// It still rose between the last two readings.
  bool goes_on = false;
};

struct ProfileReport {
  /// With more samples than this, `samples` keeps only every second, fourth, eighth... of each counter, and its last.
  static constexpr std::size_t most_samples = 20'000;

  std::optional<Clock> clock;
  Window window;
  /// Nothing if no port's words were counted, or if nothing tells when the graph ran.
  std::optional<GraphRun> run;
  /// Of the cores that no entry asks about.
  std::map<Tile, CoreRun> run_timers;
  std::vector<ProfileEntry> tiles;
  /// In order of time.
  std::vector<Sample> samples;
  /// Before thinning.
  std::uint64_t samples_taken = 0;
  /// What a reader should know before trusting the figures.
  std::vector<std::string> notes;

  /// What `for_each_sample` reads again.
  ProfileReadings readings;
  Context context;
  TileFilter filter;

  /// Nothing without a clock.
  [[nodiscard]] std::optional<Nanoseconds> time_of(std::optional<Cycles> cycles) const;
};

[[nodiscard]] ProfileReport analyse(const ProfileReadings& readings, const Context& context,
                                    const ReportOptions& options);

using SampleVisitor = std::function<void(const Sample&)>;
/// Streams every sample, in the order in which they were taken.
void for_each_sample(const ProfileReport& report, const SampleVisitor& visit);

[[nodiscard]] inline bool has_findings(const ProfileReport& report) { return !report.window.complete; }
[[nodiscard]] inline bool selects_nothing(const ProfileReport& report) { return report.tiles.empty(); }

}  // namespace aieutil::profile
