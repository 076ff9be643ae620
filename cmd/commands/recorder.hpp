#pragma once

#include <optional>

#include "backend/backend.hpp"
#include "capture/capture_writer.hpp"
#include "capture/hints.hpp"
#include "console/invocation.hpp"
#include "record/recording.hpp"
#include "settings/settings.hpp"

namespace aieutil::cmd {

/// Measures whichever design is loaded, into a capture: configure, poll, restore. The caller holds the back end's lock
/// during each call, and commits after it.
class Recorder {
 public:
  /// With no ini and no `--set` it measures what a verdict needs.
  Recorder(const Invocation& invocation, Settings settings, capture::Hints hints, std::optional<Nanoseconds> duration,
           Backend& backend, capture::CaptureWriter& writer);

  /// Begins anew, in place of anything measured before. False if a diagnostic is an error.
  [[nodiscard]] bool start(Diagnostics& diagnostics);
  [[nodiscard]] bool is_measuring() const { return recording_.has_value(); }
  [[nodiscard]] record::Recording& recording() { return *recording_; }
  /// How long to let pass before the next poll; nothing once the duration is over.
  [[nodiscard]] std::optional<Nanoseconds> next_wait();

  /// Takes the last readings.
  void finish();
  /// Keeps what can be kept after a failure.
  void salvage();
  /// Takes our configuration off, if it is still there, and puts back one that it replaced.
  void restore();

 private:
  void stop();

  const Invocation& invocation_;
  Settings settings_;
  capture::Hints hints_;
  std::optional<Nanoseconds> duration_;
  Backend& backend_;
  capture::CaptureWriter& writer_;
  std::optional<record::Recording> recording_;
  Nanoseconds began_;
  bool configured_ = false;
  /// What a `configure` had put in force.
  std::optional<configure::Ledger> replaced_;
};

}  // namespace aieutil::cmd
