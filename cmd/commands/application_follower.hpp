#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "commands/design_follower.hpp"
#include "measure/record/pausing.hpp"

namespace aieutil::cmd {

/// Learns from an application when its designs come and go, and has each measured for as long as it is there.
///
/// On Versal no call that loads, resets or ends a design may meet a descriptor of ours. So while the application runs,
/// the array is held only once the preloaded library has been heard from, or while the application waits for us.
class ApplicationFollower {
 public:
  /// All must outlive this.
  ApplicationFollower(const Invocation& invocation, DesignFollower& designs, Recorder& recorder, Backend& backend,
                      const record::PrivateFolder& folder);

  /// Each is NAME=VALUE, for the application's environment.
  [[nodiscard]] std::vector<std::string> variables() const;
  /// Before the application starts. False if there is no hope of measuring anything.
  [[nodiscard]] bool prepare();
  /// One short turn while it runs. False once the duration is over.
  [[nodiscard]] bool attend();
  /// After it has ended.
  void see_what_is_left();
  /// Lets it run without us. Nothing of the array may be held.
  void release();

  /// Whether the array must be left alone until the application has ended.
  [[nodiscard]] bool must_keep_off() const { return is_blind() || (call_ && !designs_.is_measuring()); }
  /// Why no design may have been seen, and what to do about it.
  [[nodiscard]] std::string why_unseen() const;

 private:
  using Beginning = DesignFollower::Beginning;

  [[nodiscard]] bool is_blind() const { return calls_ && calls_->must_see_every_call() && !has_seen_call_; }
  [[nodiscard]] bool has_design();
  void start(Beginning beginning);
  void begin_call();
  void end_call(int error);
  void end_design();
  void meet(boards::DesignChoice design);
  void answer_handshake();
  void look_for_design();

  const Invocation& invocation_;
  DesignFollower& designs_;
  Recorder& recorder_;
  Backend& backend_;
  /// What the user chose.
  boards::DesignChoice wanted_;
  std::unique_ptr<boards::DriverCalls> calls_;
  std::optional<std::string> obstacle_to_preloading_;
  std::optional<record::Handshake> handshake_;
  std::optional<record::CallWatch> watch_;

  /// The call that is under way, and whether a measurement was ended for it.
  std::optional<record::PausedCall> call_;
  bool call_ends_design_ = false;
  bool has_seen_call_ = false;
  /// The application has another design beside the one that is being measured.
  bool has_neighbour_ = false;
};

}  // namespace aieutil::cmd
