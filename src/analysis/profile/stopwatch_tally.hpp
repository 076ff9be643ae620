#pragma once

#include <span>

#include "analysis/profile/report.hpp"
#include "model/profile_setup.hpp"

namespace aieutil::profile {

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
