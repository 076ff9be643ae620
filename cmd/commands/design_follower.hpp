#pragma once

#include <cstdint>
#include <string>

#include "commands/recorder.hpp"
#include "record/handshake.hpp"

namespace aieutil::cmd {

/// Decides when a `Recorder` measures, while an application loads, reloads and unloads its design. It keeps the
/// manifest's notes true to what became of the measurement.
class DesignFollower {
 public:
  /// All must outlive this.
  DesignFollower(const Invocation& invocation, Recorder& recorder, Backend& backend, capture::Manifest& manifest)
      : invocation_(invocation), recorder_(recorder), backend_(backend), manifest_(manifest) {}

  /// Measures the design that is loaded now. False if the settings do not fit it.
  bool start_at_once() { return start(Beginning::before_application); }
  /// Measures the design that is loaded now if the application may go on to use it. False if there is no hope of
  /// measuring anything.
  [[nodiscard]] bool prepare_for_application();
  /// One short turn while the application runs.
  void attend(record::Handshake& handshake);
  /// Takes the last readings or, after a failure, keeps what it can. No further design is looked for.
  void stop(bool after_failure);
  void mark_incomplete(std::string reason);

  /// Whether the capture holds readings of the design that was met last.
  [[nodiscard]] bool has_measured() const { return measured_; }
  [[nodiscard]] bool is_complete() const { return !cut_short_; }
  /// Why the last start failed. It is held back because the settings may yet fit the next design.
  [[nodiscard]] const Diagnostics& unsaid() const { return unsaid_; }

 private:
  /// When a measurement began, which decides what it can have missed and whether a reload ends it.
  enum class Beginning : std::uint8_t { before_application, after_load, at_handshake };

  bool start(Beginning beginning);
  void poll();
  void watch_for_load();
  void answer(record::Handshake& handshake);
  void look_for_design();
  void drop_recording();
  void lose_design(std::string_view reason);
  void mark_lost(std::string_view reason);

  const Invocation& invocation_;
  Recorder& recorder_;
  Backend& backend_;
  capture::Manifest& manifest_;

  Beginning beginning_ = Beginning::before_application;
  /// The identity of the design that a start was last tried on.
  std::string tried_design_;
  Diagnostics unsaid_;
  Nanoseconds next_read_back_;
  Nanoseconds hands_off_until_;
  bool measured_ = false;
  bool cut_short_ = false;
  /// No further design is to be looked for.
  bool settled_ = false;
};

/// How an application makes sure that nothing is missed.
constexpr std::string_view handshake_advice =
    "call aieutil_wait_until_ready() from <aieutil/handshake.h> after loading the design";

}  // namespace aieutil::cmd
