#pragma once

#include <optional>

#include "backend/backend.hpp"
#include "console/invocation.hpp"
#include "formats/capture/capture_writer.hpp"
#include "formats/hints.hpp"
#include "measure/record/recording.hpp"
#include "plan/ini/settings.hpp"

namespace aieutil::cmd {

/// Measures whichever design is loaded, into a capture: configure, poll, restore. The caller holds the back end's lock
/// during each call, and commits after it.
class Recorder {
 public:
  /// With no ini and no `--set` it measures what a verdict needs.
  Recorder(const Invocation& invocation, Settings settings, capture::Hints hints, std::optional<Nanoseconds> duration,
           Backend& backend, capture::CaptureWriter& writer);

  /// What becomes of the readings that were taken last.
  enum class Earlier : std::uint8_t { replaced, kept };
  /// False if a diagnostic is an error.
  [[nodiscard]] bool start(Earlier earlier, Diagnostics& diagnostics);
  /// In place of a measurement: reads what an application has left on the array, and configures nothing.
  void read_remains();
  [[nodiscard]] bool is_measuring() const { return recording_.has_value(); }
  [[nodiscard]] record::Recording& recording() { return *recording_; }
  /// Whether the duration, which counts from the first design, is over.
  [[nodiscard]] bool is_out_of_time();
  /// How long to let pass before the next poll; nothing once the duration is over.
  [[nodiscard]] std::optional<Nanoseconds> next_wait();

  /// For a configuration that was found wiped: whether a time-out did that, and the driver's dump has been saved.
  [[nodiscard]] bool save_timeout_dump();
  /// Takes the last readings.
  void finish();
  /// Keeps what can be kept after a failure.
  void salvage();
  /// Takes our configuration off, if it is still there.
  void take_off();
  /// Puts back a configuration that ours replaced, if its design is still there.
  void put_back();

 private:
  /// `--design` is that of the first design. A later one has its own, if the device tells it.
  [[nodiscard]] capture::Hints hints_for(Earlier earlier);
  void open_capture(Earlier earlier, const Design& design, const capture::Hints& hints);
  void stop();

  const Invocation& invocation_;
  Settings settings_;
  capture::Hints hints_;
  std::optional<Nanoseconds> duration_;
  Backend& backend_;
  capture::CaptureWriter& writer_;
  std::optional<record::Recording> recording_;
  std::optional<Nanoseconds> began_;
  bool configured_ = false;
  bool driver_keeps_dumps_ = false;
  /// What a `configure` had put in force.
  std::optional<configure::Ledger> replaced_;
};

}  // namespace aieutil::cmd
