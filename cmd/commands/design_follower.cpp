#include "commands/design_follower.hpp"

#include "base/lists.hpp"

namespace aieutil::cmd {
namespace {

/// Reading the configuration back costs as much as several polls.
constexpr Nanoseconds read_back_interval = milliseconds(50);
/// A configuration that is wiped this soon came in the middle of the load.
constexpr Nanoseconds time_to_load = milliseconds(1000);

}  // namespace

bool DesignFollower::start(Beginning beginning) {
  pass_over_design();
  unsaid_ = {};
  // What was there before the application is not what it meant, if it goes on to load another.
  const bool keeps = has_readings_ && beginning_ != Beginning::before_application;
  bool started = false;
  backend_.change(
      [&] { started = recorder_.start(keeps ? Recorder::Earlier::kept : Recorder::Earlier::replaced, unsaid_); });
  if (!started) {
    take_off();
    backend_.let_go();
    if (beginning == Beginning::before_application) return false;
    const std::vector<Diagnostic> faults = unsaid_.sorted();
    const Diagnostic* error = find_by(faults, Severity::error, &Diagnostic::severity);
    note_left_out("a design was not measured, because the settings do not fit it" +
                  (error == nullptr ? "" : ": " + error->message));
    return false;
  }
  invocation_.tell(std::exchange(unsaid_, {}));
  beginning_ = beginning;
  has_readings_ = true;
  cut_short_ = false;
  if (beginning == Beginning::after_load)
    note(fmt::format("the start of the graph may have been missed, because the application did not wait for us; {}",
                     handshake_advice));
  if (backend_.has_finished())
    note("the workload had finished before the recording began; 'aieutil sim load' starts it anew");
  began_ = backend_.device().uptime();
  next_read_back_ = began_ + read_back_interval;
  return true;
}

void DesignFollower::pass_over_design() {
  tried_design_ = backend_.device().loaded_design().value_or(LoadedDesign{}).identity;
}

bool DesignFollower::is_on_same_design() {
  try {
    const std::optional<LoadedDesign> loaded = backend_.device().loaded_design();
    return loaded && loaded->identity == tried_design_;
  } catch (const boards::Blocked&) {
    return false;  // None is singled out.
  }
}

void DesignFollower::poll() {
  recorder_.recording().poll();
  const Nanoseconds now = backend_.device().uptime();
  if (beginning_ == Beginning::at_handshake || now < next_read_back_) return;
  next_read_back_ = now + read_back_interval;
  if (recorder_.recording().is_in_force()) return;
  const std::string_view reason = why_wiped();
  const bool was_loading = beginning_ == Beginning::before_application || now - began_ < time_to_load;
  (was_loading && reason != job_timed_out) ? discard() : lose(reason);
  start(Beginning::after_load);
}

std::string_view DesignFollower::why_wiped() {
  return recorder_.save_timeout_dump() ? job_timed_out : configuration_wiped;
}

void DesignFollower::take_off() {
  backend_.change([&] { recorder_.take_off(); });
}

void DesignFollower::finish() {
  if (!is_measuring()) return;
  backend_.change([&] {
    try {
      if (!recorder_.recording().is_in_force()) mark_incomplete(std::string(why_wiped()));
      recorder_.finish();
    } catch (const DesignGone&) {
      recorder_.salvage();
      mark_incomplete("the design was replaced or removed before the last readings were taken");
    }
  });
  take_off();
}

void DesignFollower::salvage() {
  backend_.change([&] { recorder_.salvage(); });
}

void DesignFollower::discard() {
  salvage();
  has_readings_ = false;
  cut_short_ = true;
}

void DesignFollower::lose(std::string_view reason) {
  if (is_measuring()) mark_incomplete(std::string(reason));
  salvage();
  if (!backend_.is_driven_by_application()) backend_.turn_to({});
  take_off();
  backend_.let_go();
  save();
}

void DesignFollower::read_remains(std::string reason) {
  const std::lock_guard lock(backend_.store());
  recorder_.read_remains();
  has_readings_ = true;
  mark_incomplete(std::move(reason));
}

void DesignFollower::note(std::string text) { add_once(writer_.manifest().notes, std::move(text)); }

void DesignFollower::mark_incomplete(std::string reason) {
  cut_short_ = true;
  note(std::move(reason));
}

void DesignFollower::note_left_out(std::string text) { add_once(left_out_, std::move(text)); }

void DesignFollower::save() {
  if (!has_measured()) return;
  writer_.keep();
  writer_.manifest().complete = !cut_short_ && !is_measuring();
  capture::CaptureWriter::Folder& first = writer_.folders().front();
  for (const std::string& text : left_out_) add_once(first.manifest.notes, text);
  if (writer_.folders().size() > 1) capture::CaptureWriter::save(first);
  writer_.save_manifest();
}

}  // namespace aieutil::cmd
