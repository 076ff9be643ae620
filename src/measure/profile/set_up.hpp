#pragma once

#include <vector>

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

}  // namespace aieutil::profile
