#pragma once

#include <optional>
#include <vector>

#include "base/output.hpp"
#include "profile/poll_log.hpp"
#include "profile/setup.hpp"

namespace aieutil::profile {

/// Reads the counters of one window into a log, which becomes a `ProfileReadings`. The caller does the waiting:
///
///   Poller poller(device, setup, WindowKind::polled, log);
///   poller.poll();
///   while (...) { device.wait(poll_interval(setup, duration)); poller.poll(); }
///   poller.finish();
///
/// A window `since_configure` takes one poll and only reads. A `polled` one begins at its first poll, and rotates if
/// `setup.rotates()`. It then sets `setup.rotated` on construction: save the set-up before the first poll, so that the
/// mark outlives a kill, and keep other commands off the counters until `finish`.
class Poller {
 public:
  Poller(Device& device, ProfileSetup& setup, WindowKind kind, Output& log);
  Poller(const Poller&) = delete;
  Poller& operator=(const Poller&) = delete;
  /// Puts the configured events back if `finish` has not, and the device still allows it.
  ~Poller();

  /// Reads each counter once and each tile's timer once, and writes one line.
  void poll();
  /// Checks that the set-up is still in force, puts the configured events back and ends the log.
  void finish();

 private:
  void note_disturbed_units();
  void restore();

  Device& device_;
  const ProfileSetup& setup_;
  WindowKind kind_;
  PollLogWriter log_;
  /// By unit. These are left alone.
  std::vector<bool> disturbed_;
  Reading reading_;
  std::uint64_t polls_ = 0;
  bool must_restore_ = false;
};

/// How long to wait between polls: `interval_us`, unless a window of `duration` would then end before every event
/// has had its turn.
[[nodiscard]] Nanoseconds poll_interval(const ProfileSetup& setup, std::optional<Nanoseconds> duration);

}  // namespace aieutil::profile
