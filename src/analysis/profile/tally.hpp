#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "analysis/profile/report.hpp"
#include "model/profile_setup.hpp"

namespace aieutil::profile {

// From 32-bit readings to counts that can be trusted: the arithmetic that polls and XRT's files share.

/// The time between two readings of a tile.
struct Step {
  Cycles cycles;
  /// How much longer it may have been for a counter, which is not read in the same cycle as the timer.
  Cycles slack;
  /// The timer was reset in it. `cycles` then comes from the host's clock; with no known clock it is an upper bound.
  bool timer_reset = false;
  bool is_bound = false;

  /// The most that a counter can have gained in it.
  [[nodiscard]] Cycles longest() const;
  [[nodiscard]] bool hides_wrap() const { return longest().value > UINT32_MAX; }
};

/// The step of a timer that was reset, from the host's time between the readings.
[[nodiscard]] Step step_by_host(Nanoseconds time, Cycles slack, const std::optional<Clock>& clock);
/// The most cycles that any array runs in that time.
[[nodiscard]] Cycles most_cycles_in(Nanoseconds time);

/// What was counted in some steps.
struct Exposure {
  std::uint64_t count = 0;
  Cycles cycles;
  std::uint64_t steps = 0;

  Exposure& operator+=(const Exposure& other);
};

/// Splits the steps into those while the application ran (from the first with work to the last) and the quiet ones
/// before and after. A rotated event is then scaled to each part by itself, and not spread over the idle time.
class Phases {
 public:
  /// Before the steps of a poll are added, if the array worked in it.
  void note_work(bool is_first);
  void add(const Exposure& step, bool is_work) { (is_work ? working_ : undecided_) += step; }

  [[nodiscard]] const Exposure& working() const { return working_; }
  [[nodiscard]] Exposure quiet() const { return Exposure(before_) += undecided_; }
  [[nodiscard]] Exposure total() const { return quiet() += working_; }

 private:
  Exposure before_;
  Exposure working_;
  /// Quiet so far: a pause if more work follows, otherwise the time after.
  Exposure undecided_;
};

/// The window as one tile saw it.
struct WindowTally {
  Phases phases;
  bool timer_reset = false;
  bool cycles_unknown = false;
  /// The quiet steps are known to be ones without work, and not merely ones without a stall.
  bool quiet_is_rest = false;

  void add(const Step& step, bool is_work);
  /// Sets the entry's `cycles` and `timer_reset`.
  void conclude(ProfileEntry& entry) const;
};

/// One event through the window.
class EventTally {
 public:
  /// `increase` is the difference of two readings modulo 2^32. False if it cannot be taken at its word.
  bool add(std::uint32_t increase, const Step& step, bool is_work);
  void note_work(bool is_first) { phases_.note_work(is_first); }

  /// Nothing once a step could not be trusted.
  [[nodiscard]] std::optional<std::uint64_t> running_count() const;
  /// Sets the count's standing and figures, scaled to `window` if the event was counted in only part of it.
  void conclude(const WindowTally& window, EventCount& count) const;

 private:
  Phases phases_;
  bool possibly_wrapped_ = false;
  bool overwritten_ = false;
};

/// Gives a count no value, for that reason.
void withhold(EventCount& count, Standing standing, std::string_view detail);

// The two kinds of readings. Each is read in one pass, which visits every sample of the tiles that the filter admits
// and returns a report with its clock, window, tiles and notes.

[[nodiscard]] ProfileReport read_poll_log(const SharedSource& source, const Context& context, const TileFilter& filter,
                                          const SampleVisitor& visit);
[[nodiscard]] ProfileReport read_xrt_csv(const SharedSource& source, const Context& context, const TileFilter& filter,
                                         const SampleVisitor& visit);

/// Follows a stopwatch until it stops. It has run since `configure`, whatever the window.
class StopwatchTally {
 public:
  StopwatchTally(const Stopwatch& stopwatch, bool delayed) : stopwatch_(stopwatch), delayed_(delayed) {}

  /// `hides_wrap`: 2^32 cycles may have passed since the last reading, or since `configure`.
  void add(std::uint32_t cycles, std::uint32_t words, bool hides_wrap);
  /// Its unit is no longer as configured.
  void disturb() { disturbed_ = true; }

  [[nodiscard]] const Stopwatch& stopwatch() const { return stopwatch_; }
  /// Why it has no result; empty if it has stopped.
  [[nodiscard]] std::string problem(std::uint64_t word_bytes) const;
  [[nodiscard]] Cycles cycles() const { return cycles_; }
  [[nodiscard]] bool possibly_wrapped() const { return possibly_wrapped_; }

 private:
  Stopwatch stopwatch_;
  bool delayed_;
  Cycles cycles_;
  std::uint32_t words_ = 0;
  bool stopped_ = false;
  bool possibly_wrapped_ = false;
  bool disturbed_ = false;
};

/// Gives the entries of the two timing sets their figures; a port that ends several latencies gets an entry for each.
/// `shown` has, for each entry of the set-up, its position in the report.
void conclude_timings(const ProfileSetup& setup, std::span<const StopwatchTally> tallies,
                      std::span<const std::optional<std::size_t>> shown, ProfileReport& report);

constexpr std::string_view disturbed_detail =
    "the tile is gated, or something else has changed its counters or selectors; run 'aieutil configure profile' again";

}  // namespace aieutil::profile
