#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "commands/recorder.hpp"

namespace aieutil::cmd {

/// Gives each design that comes a capture of its own, and keeps that capture's notes true to what became of it.
class DesignFollower {
 public:
  /// When a measurement began, which decides what it can have missed.
  enum class Beginning : std::uint8_t { before_application, at_load, after_load, at_handshake };

  /// All must outlive this.
  DesignFollower(const Invocation& invocation, Recorder& recorder, Backend& backend, capture::CaptureWriter& writer)
      : invocation_(invocation), recorder_(recorder), backend_(backend), writer_(writer) {}

  /// Measures the design that the back end is turned to. False if the settings do not fit it.
  bool start(Beginning beginning);
  /// Takes the readings that are due. If it finds the configuration wiped, it begins again.
  void poll();
  /// Takes the last readings and our configuration off.
  void finish();
  /// For a design that has gone: keeps what was read, and lets go of the array.
  void lose(std::string_view reason);
  /// The same for a configuration that was found wiped. If a time-out did that, the driver's dump is kept.
  void lose_wiped() { lose(why_wiped()); }
  /// Stops, so that the next start takes the place of these readings.
  void discard();
  /// Keeps what an application has left on the array, where nothing could be measured.
  void read_remains(std::string reason);
  /// Keeps what it can after a failure.
  void salvage();

  /// About the design that was measured last.
  void note(std::string text);
  void mark_incomplete(std::string reason);
  /// About a design that has no capture.
  void note_left_out(std::string text);
  /// Brings the manifests up to date.
  void save();

  [[nodiscard]] bool is_measuring() const { return recorder_.is_measuring(); }
  [[nodiscard]] Beginning beginning() const { return beginning_; }
  /// Whether the design that a start was last tried on is the one that the device has.
  [[nodiscard]] bool is_on_same_design();
  /// The present design is not to be taken for a new one.
  void pass_over_design();
  /// Whether the capture holds readings that are worth keeping.
  [[nodiscard]] bool has_measured() const { return has_readings_ || writer_.folders().size() > 1; }
  /// Why the last start failed, if no design has been measured.
  [[nodiscard]] const Diagnostics& unsaid() const { return unsaid_; }
  [[nodiscard]] const std::vector<std::string>& left_out() const { return left_out_; }

 private:
  void take_off();
  [[nodiscard]] std::string_view why_wiped();

  const Invocation& invocation_;
  Recorder& recorder_;
  Backend& backend_;
  capture::CaptureWriter& writer_;

  Beginning beginning_ = Beginning::before_application;
  /// The identity of the design that a start was last tried on.
  std::string tried_design_;
  Diagnostics unsaid_;
  std::vector<std::string> left_out_;
  Nanoseconds began_;
  Nanoseconds next_read_back_;
  // These two are about the capture's last folder.
  bool has_readings_ = false;
  bool cut_short_ = false;
};

constexpr std::string_view design_replaced = "the design was replaced or removed during the recording";
constexpr std::string_view job_timed_out =
    "a job timed out, and the driver reset the array; its state is that of the driver's dump";
constexpr std::string_view configuration_wiped =
    "the configuration was wiped during the recording, as by loading the design again";
/// How an application that cannot be paused makes sure that nothing is missed.
constexpr std::string_view handshake_advice =
    "call aieutil_wait_until_ready() from <aieutil/handshake.h> after loading the design";

}  // namespace aieutil::cmd
