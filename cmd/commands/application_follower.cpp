#include "commands/application_follower.hpp"

#include <algorithm>
#include <cerrno>

namespace aieutil::cmd {
namespace {

/// The longest that a paused call, a handshake or the application's end goes unnoticed.
constexpr Nanoseconds longest_turn = milliseconds(1);

bool is_same_place(const boards::DesignChoice& left, const boards::DesignChoice& right) {
  if (left.context && right.context)
    return left.context->pid == right.context->pid && left.context->id == right.context->id;
  return left.first_column == right.first_column;
}

std::string place_of(const boards::DesignChoice& design) {
  if (design.context) return fmt::format("context {} of process {}", design.context->id, design.context->pid);
  return design.first_column ? fmt::format("the partition at column {}", design.first_column->value)
                             : "another partition";
}

}  // namespace

ApplicationFollower::ApplicationFollower(const Invocation& invocation, DesignFollower& designs, Recorder& recorder,
                                         Backend& backend, const record::PrivateFolder& folder)
    : invocation_(invocation),
      designs_(designs),
      recorder_(recorder),
      backend_(backend),
      wanted_(backend.choice()),
      calls_(backend.application_calls()),
      handshake_(std::in_place, folder) {
  if (!calls_) return;
  const std::optional<std::string> library = invocation.environment.preload_library();
  obstacle_to_preloading_ = record::obstacle_to_preloading(library, invocation.arguments.program.front());
  // A program that does not take the library may yet run one that does.
  if (!library || watch_.emplace(folder, *library, *calls_).library_loads()) return;
  watch_.reset();
  obstacle_to_preloading_ = fmt::format("{} does not load on this machine", *library);
}

std::vector<std::string> ApplicationFollower::variables() const {
  std::vector<std::string> all = watch_ ? watch_->variables() : std::vector<std::string>{};
  all.push_back(handshake_->variable());
  return all;
}

std::string ApplicationFollower::why_unseen() const {
  if (obstacle_to_preloading_) return fmt::format("{}; {}", *obstacle_to_preloading_, handshake_advice);
  if (!calls_ || has_seen_call_) return std::string(handshake_advice);
  return fmt::format(
      "no call of the program's to {} was seen; run it without sudo or anything else that drops $LD_PRELOAD, or {}, or "
      "measure a running design with --duration and no program",
      calls_->driver(), handshake_advice);
}

bool ApplicationFollower::prepare() {
  if (!backend_.is_driven_by_application()) return designs_.start(Beginning::before_application);
  if (!obstacle_to_preloading_) return true;
  // A Versal board skips the load of a design that it has already. What an NPU has belongs to another process.
  if (is_blind() && backend_.device().loaded_design()) start(Beginning::before_application);
  designs_.pass_over_design();
  return true;
}

bool ApplicationFollower::has_design() {
  try {
    return backend_.device().loaded_design().has_value();
  } catch (const boards::Blocked& blocked) {
    designs_.note_left_out(fmt::format("a design was not measured: {}", blocked.what()));
    return false;
  }
}

void ApplicationFollower::start(Beginning beginning) {
  has_neighbour_ = false;
  if (!is_blind() && designs_.has_measured() && recorder_.is_out_of_time()) return;
  if (!designs_.start(beginning) || !is_blind()) return;
  backend_.let_go();
  designs_.note(
      fmt::format("counters and trace were read only after the program's end, so there are no samples, no rotation of "
                  "events and no "
                  "offload{}: {}",
                  invocation_.arguments.has("duration") ? ", and --duration was not kept" : "",
                  obstacle_to_preloading_.value_or("the preloaded library did not reach the program")));
}

bool ApplicationFollower::attend() {
  try {
    if (!call_ && watch_ && (call_ = watch_->next())) begin_call();
    if (const std::optional<int> error = call_ ? call_->outcome() : std::nullopt) end_call(*error);
    if (!call_ && handshake_->is_awaited()) answer_handshake();
    if (must_keep_off() || !designs_.is_measuring()) {
      backend_.run_beside_application(longest_turn);
      if (!must_keep_off()) look_for_design();
      return true;
    }
    const std::optional<Nanoseconds> wait = recorder_.next_wait();
    if (!wait) return false;
    backend_.run_beside_application(std::min(*wait, longest_turn));
    // A load sets the simulator's clock back, so no reading would be due that could find it out.
    if (backend_.is_driven_by_application() || designs_.is_on_same_design()) {
      designs_.poll();
    } else {
      designs_.lose(design_replaced);
      look_for_design();
    }
  } catch (const DesignGone&) {
    designs_.lose(design_replaced);
  }
  return true;
}

void ApplicationFollower::begin_call() {
  has_seen_call_ = true;
  const boards::DesignChoice measured = backend_.choice();
  call_ends_design_ = false;
  const bool is_harmful = calls_->before(call_->call(), designs_.is_measuring() ? &measured : nullptr);
  if (is_harmful && designs_.is_measuring()) end_design();
  if (!designs_.is_measuring()) backend_.let_go();
  call_->resume();
  if (!call_->call().number) call_.reset();
}

void ApplicationFollower::end_design() {
  call_ends_design_ = true;
  designs_.finish();
  backend_.let_go();
  designs_.save();
}

void ApplicationFollower::end_call(int error) {
  // The call looked harmless but loads a design, and failed because we hold the array.
  if (error == EBUSY && designs_.is_measuring() && calls_->must_see_every_call()) {
    end_design();
    return call_->repeat();
  }
  std::optional<boards::DesignChoice> design;
  try {
    design = calls_->after(call_->call(), error);
  } catch (const Error& failure) {
    designs_.note_left_out(fmt::format("a design may have been missed: {}", failure.what()));
  }
  const bool has_survived = std::exchange(call_ends_design_, false) && error != EPIPE && designs_.is_on_same_design();
  try {
    if (designs_.is_measuring() && !designs_.is_on_same_design()) designs_.lose(design_replaced);
    if (has_survived) start(Beginning::at_load);
    if (has_survived && designs_.is_measuring())
      designs_.note(
          "this goes on from the capture before it, which was ended for a call that might have replaced the design");
    if (design) meet(std::move(*design));
  } catch (const DesignGone&) {
    designs_.lose(design_replaced);
  }
  std::exchange(call_, std::nullopt)->resume();
}

void ApplicationFollower::meet(boards::DesignChoice design) {
  if (!design.first_column) design.first_column = wanted_.first_column;
  if (wanted_.first_column && design.first_column != wanted_.first_column) return;
  if (designs_.is_measuring() && designs_.beginning() == Beginning::before_application) {
    designs_.finish();
    designs_.discard();
  }
  const boards::DesignChoice measured = backend_.choice();
  if (!designs_.is_measuring()) {
    backend_.turn_to(std::move(design));
    if (has_design()) start(Beginning::at_load);
  } else if (!is_same_place(design, measured)) {
    has_neighbour_ = true;
    const bool can_be_chosen = design.first_column && design.first_column != measured.first_column;
    designs_.note_left_out(
        fmt::format("{} was not measured, because it was in use along with {}{}", place_of(design), place_of(measured),
                    can_be_chosen ? fmt::format("; choose it with --partition {}", design.first_column->value) : ""));
  }
}

void ApplicationFollower::answer_handshake() {
  if (backend_.is_driven_by_application() && designs_.is_measuring()) {
    if (!designs_.is_on_same_design()) {
      designs_.lose(design_replaced);
    } else if (designs_.beginning() != Beginning::at_handshake && !has_neighbour_) {
      // Beginning again keeps the application's start-up out of the window.
      designs_.discard();
      start(Beginning::at_handshake);
    } else if (!recorder_.recording().is_in_force()) {
      designs_.lose_wiped();
      start(Beginning::at_handshake);
    }
  }
  if (backend_.is_driven_by_application() && !designs_.is_measuring() &&
      !(has_seen_call_ && designs_.is_on_same_design())) {
    backend_.turn_to(wanted_);
    if (has_design()) start(Beginning::at_handshake);
  }
  if (is_blind()) backend_.let_go();
  handshake_->answer(designs_.is_measuring());
}

// For a driver whose calls we cannot pause, and which allows the array to be read while a design is being loaded.
void ApplicationFollower::look_for_design() {
  if (has_seen_call_ || (calls_ && !obstacle_to_preloading_)) return;
  if (backend_.is_driven_by_application()) backend_.turn_to(wanted_);
  if (backend_.device().loaded_design() && !designs_.is_on_same_design()) start(Beginning::after_load);
}

void ApplicationFollower::see_what_is_left() {
  if (!is_blind()) return;
  if (designs_.is_measuring() && designs_.beginning() == Beginning::before_application &&
      !designs_.is_on_same_design()) {
    designs_.finish();
    designs_.discard();
  }
  if (designs_.has_measured()) return;
  if (designs_.unsaid().has_errors() && designs_.is_on_same_design()) return;
  backend_.turn_to(wanted_);
  if (!has_design()) return;
  designs_.read_remains("there are no counters and no trace, only the errors and the array's last state: " +
                        why_unseen());
}

void ApplicationFollower::release() {
  call_.reset();
  watch_.reset();
  handshake_.reset();
}

}  // namespace aieutil::cmd
