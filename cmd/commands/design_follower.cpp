#include "commands/design_follower.hpp"

namespace aieutil::cmd {
namespace {

/// The longest that a load, a handshake or the application's end goes unnoticed.
constexpr Nanoseconds longest_turn = milliseconds(1);
/// Reading the configuration back costs as much as several polls.
constexpr Nanoseconds read_back_interval = milliseconds(50);
/// zocl can free a partition's file under a process that has it open during a load, so a design that was there before
/// the application is not polled while the application may be replacing it. A counter wraps in 3.4 s.
constexpr Nanoseconds time_to_load = milliseconds(2000);
constexpr std::string_view configuration_wiped =
    "the configuration was wiped during the recording, as by loading the design again";
constexpr std::string_view design_replaced = "the design was replaced or removed during the recording";

}  // namespace

bool DesignFollower::start(Beginning beginning) {
  const Exclusive lock(backend_);
  if (const auto loaded = backend_.device().loaded_design()) tried_design_ = loaded->identity;
  unsaid_ = {};
  measured_ = recorder_.start(unsaid_);
  backend_.commit();
  if (!measured_) return false;
  invocation_.tell(std::exchange(unsaid_, {}));
  beginning_ = beginning;
  hands_off_until_ = {};
  cut_short_ = false;
  manifest_.notes.clear();
  if (beginning == Beginning::after_load) {
    manifest_.notes.push_back(
        fmt::format("the start of the graph may have been missed, because the application did not wait for us; {}",
                    handshake_advice));
  }
  if (backend_.has_finished()) {
    manifest_.notes.emplace_back(
        "the workload had finished before the recording began; 'aieutil sim load' starts it anew");
  }
  next_read_back_ = backend_.device().uptime() + read_back_interval;
  return true;
}

bool DesignFollower::prepare_for_application() {
  if (!backend_.is_driven_by_application()) return start_at_once();
  const std::optional<LoadedDesign> loaded = backend_.device().loaded_design();
  if (!loaded) return true;
  // A Versal board skips the load of a design that it has already. What an NPU has belongs to another process.
  const std::optional<Geometry> geometry = backend_.device().info().geometry;
  if (geometry && geometry->platform == Platform::versal && start_at_once()) {
    hands_off_until_ = backend_.device().uptime() + time_to_load;
    manifest_.notes.push_back(fmt::format(
        "nothing was polled in the application's first {:g} s, because it might have been loading a design; {}",
        to_seconds(time_to_load), handshake_advice));
  }
  tried_design_ = loaded->identity;
  return true;
}

void DesignFollower::attend(record::Handshake& handshake) {
  try {
    if (handshake.is_awaited()) return answer(handshake);
    recorder_.is_measuring() ? poll() : look_for_design();
  } catch (const DesignGone&) {
    lose_design(design_replaced);
  }
}

void DesignFollower::poll() {
  const std::optional<Nanoseconds> wait = recorder_.next_wait();
  if (!wait) return stop(false);
  if (backend_.device().uptime() < hands_off_until_) return watch_for_load();
  backend_.run_beside_application(std::min(*wait, longest_turn));
  recorder_.recording().poll();
  if (beginning_ == Beginning::at_handshake || backend_.device().uptime() < next_read_back_) return;
  next_read_back_ = backend_.device().uptime() + read_back_interval;
  if (recorder_.recording().is_in_force()) return;
  // Perhaps we came in the middle of the load. Nothing measured so far can be trusted, so it is no loss to begin again.
  beginning_ = Beginning::before_application;
  lose_design(configuration_wiped);
}

void DesignFollower::watch_for_load() {
  backend_.run_beside_application(longest_turn);
  const std::optional<LoadedDesign> loaded = backend_.device().loaded_design();
  if (!loaded || loaded->identity != tried_design_) lose_design(design_replaced);
}

void DesignFollower::answer(record::Handshake& handshake) {
  if (beginning_ == Beginning::at_handshake) {
    if (recorder_.is_measuring() && !recorder_.recording().is_in_force()) lose_design(configuration_wiped);
  } else if (backend_.is_driven_by_application()) {
    // Beginning again keeps the application's start-up out of the window.
    drop_recording();
    settled_ = !start(Beginning::at_handshake);
  }
  handshake.answer(recorder_.is_measuring());
}

void DesignFollower::look_for_design() {
  backend_.run_beside_application(longest_turn);
  if (settled_) return;
  const std::optional<LoadedDesign> loaded = backend_.device().loaded_design();
  if (!loaded || loaded->identity == tried_design_) return;
  drop_recording();
  start(Beginning::after_load);
}

/// Ends what is being measured without its last readings, and meets the design that is there now.
void DesignFollower::drop_recording() {
  {
    const Exclusive lock(backend_);
    recorder_.salvage();
    backend_.commit();
  }
  backend_.reopen();
}

void DesignFollower::lose_design(std::string_view reason) {
  const bool was_measuring = recorder_.is_measuring();
  drop_recording();
  tried_design_.clear();
  if (!was_measuring) return;
  mark_lost(reason);
  // A design that the application loaded itself is the one that it meant.
  settled_ = beginning_ != Beginning::before_application;
}

void DesignFollower::stop(bool after_failure) {
  settled_ = true;
  if (!recorder_.is_measuring()) return;
  const Exclusive lock(backend_);
  try {
    if (after_failure) return recorder_.salvage();
    if (!recorder_.recording().is_in_force()) mark_lost(configuration_wiped);
    recorder_.finish();
  } catch (const DesignGone&) {
    recorder_.salvage();
    mark_lost("the design was replaced or removed before the last readings were taken");
  } catch (const Error&) {
    recorder_.salvage();
    throw;
  }
}

void DesignFollower::mark_lost(std::string_view reason) {
  const bool came_too_early = beginning_ == Beginning::before_application && !manifest_.command.empty();
  mark_incomplete(came_too_early ? fmt::format("{}; {}", reason, handshake_advice) : std::string(reason));
}

void DesignFollower::mark_incomplete(std::string reason) {
  cut_short_ = true;
  manifest_.notes.push_back(std::move(reason));
}

}  // namespace aieutil::cmd
