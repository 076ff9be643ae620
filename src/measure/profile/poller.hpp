#pragma once

#include <optional>
#include <vector>

#include "base/output.hpp"
#include "formats/profile/poll_log.hpp"
#include "measure/staging/staging.hpp"
#include "model/profile_setup.hpp"

namespace aieutil::profile {

/// Whether the counters may be read just once, as after `configure`, or are sure to be polled, as under `record`.
enum class Readout : std::uint8_t { any, polled };

/// Takes counters, selectors and broadcast channels for a plan, and stages the writes that start them from zero.
/// What cannot be counted is kept in the set-up, with its reason, and named in a diagnostic.
[[nodiscard]] ProfileSetup set_up(const ProfilePlan& plan, Staging& staging, Diagnostics& diagnostics,
                                  Readout readout = Readout::any);

/// Takes the baseline of timers and counters. Call it right after the writes are applied.
void mark_start(ProfileSetup& setup, Device& device);

/// Reads the control registers back. Empty if the set-up is still in force; otherwise the units that have been gated
/// or set to something else since.
[[nodiscard]] std::vector<Unit> disturbed_units(const ProfileSetup& setup, Device& device);
/// Whether a copy of the registers holds all of the set-up.
[[nodiscard]] bool is_held_by(const ProfileSetup& setup, RegisterAccess& registers);

/// Reads the counters of one window into a log, which becomes a `ProfileReadings`. The caller does the waiting:
///
///   Poller poller(device, setup, WindowKind::polled, log, duration);
///   poller.poll();
///   while (...) { device.wait(poller.interval()); poller.poll(); }
///   poller.finish();
///
/// A window `since_configure` takes one poll and only reads. A `polled` one begins at its first poll, and rotates if
/// `setup.rotates()`. It then sets `setup.rotated` on construction: save the set-up before the first poll, so that the
/// mark outlives a kill, and keep other commands off the counters until `finish`.
class Poller {
 public:
  /// `duration` is the length of the window, if that is known beforehand.
  Poller(Device& device, ProfileSetup& setup, WindowKind kind, Output& log,
         std::optional<Nanoseconds> duration = std::nullopt);
  Poller(const Poller&) = delete;
  Poller& operator=(const Poller&) = delete;
  /// Puts the configured events back if `finish` has not, and the device still allows it.
  ~Poller();

  /// Reads each counter once and each tile's timer once, and writes one line.
  void poll();
  /// How long to wait after the latest poll: `interval_us`, or less where rotation needs shorter turns.
  [[nodiscard]] Nanoseconds interval() const;
  /// Checks that the set-up is still in force, puts the configured events back and ends the log.
  void finish();

 private:
  void note_disturbed_units();
  void restore();

  Device& device_;
  const ProfileSetup& setup_;
  WindowKind kind_;
  Nanoseconds longest_interval_;
  PollLogWriter log_;
  /// By unit. These are left alone.
  std::vector<bool> disturbed_;
  Reading reading_;
  Nanoseconds first_poll_;
  std::uint64_t polls_ = 0;
  bool must_restore_ = false;
};

}  // namespace aieutil::profile
