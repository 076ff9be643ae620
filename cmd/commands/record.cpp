#include "backend/machine.hpp"
#include "base/stop_signals.hpp"
#include "base/text.hpp"
#include "commands/commands.hpp"
#include "commands/planning.hpp"
#include "commands/recorder.hpp"
#include "host_spans/capture_files.hpp"
#include "line/values.hpp"
#include "record/application.hpp"
#include "record/handshake.hpp"

namespace aieutil::cmd {
namespace {

constexpr Nanoseconds design_search_interval = milliseconds(1);
/// Reading the configuration back costs as much as several polls.
constexpr Nanoseconds read_back_interval = milliseconds(50);
constexpr std::string_view missed_start =
    "the start of the graph may have been missed, because the application did not wait for us; call "
    "aieutil_wait_until_ready() from <aieutil/handshake.h> after loading the design";

/// When a measurement began, which decides what it can have missed and whether a reload ends it.
enum class Beginning : std::uint8_t { before_application, after_load, at_handshake };

/// Decides when to measure: follows the application, its design and the user's signals.
class RecordCommand {
 public:
  RecordCommand(Invocation& invocation, Settings settings, Machine& machine)
      : invocation_(invocation),
        arguments_(invocation.arguments),
        kernel_(machine.kernel()),
        backend_(machine.open(arguments_.value("device"))),
        writer_(*arguments_.value("output"), arguments_.has("force"),
                {.command = arguments_.program, .device = backend_->device().info()}),
        recorder_(invocation, std::move(settings), hints_from(arguments_), seconds_from(arguments_, "duration"),
                  *backend_, writer_) {}

  void run() {
    guarded([&] { arguments_.program.empty() ? measure_unattended() : measure_application(); });
    guarded([&] { stop_measuring(); });
    guarded([&] {
      const Exclusive lock(*backend_);
      recorder_.restore();
      backend_->commit();
    });
    handshake_.reset();
    if (!measured_) invocation_.status = exit_failed;
    if (stop_.received() != 0)
      mark_incomplete(fmt::format("the recording was interrupted by signal {}", stop_.received()));
    guarded([&] { save_manifest(); });
    wait_for_application();
    guarded([&] { conclude(); });
  }

 private:
  /// Whatever fails, the device must still be restored and the application left to finish.
  void guarded(const std::function<void()>& action) {
    try {
      action();
    } catch (const Error& error) {
      invocation_.fail(error.what());
      mark_incomplete(error.what());
    }
  }

  void mark_incomplete(std::string reason) {
    cut_short_ = true;
    writer_.manifest().notes.push_back(std::move(reason));
  }

  /// False if the settings do not fit the design, which `diagnostics` then explains.
  bool start(Beginning beginning, Diagnostics& diagnostics) {
    const Exclusive lock(*backend_);
    if (const auto loaded = backend_->device().loaded_design()) tried_design_ = loaded->identity;
    const bool started = recorder_.start(diagnostics);
    backend_->commit();
    if (!started) return false;
    invocation_.tell(diagnostics);
    unsaid_ = {};
    beginning_ = beginning;
    measured_ = true;
    cut_short_ = false;
    writer_.manifest().notes.clear();
    if (beginning == Beginning::after_load) writer_.manifest().notes.emplace_back(missed_start);
    next_read_back_ = backend_->device().uptime() + read_back_interval;
    return true;
  }

  void measure_unattended() {
    if (!start(Beginning::before_application, unsaid_)) return;
    writer_.keep();
    const bool timed = arguments_.has("duration");
    if (!timed && !backend_->device().info().simulated)
      invocation_.tell(Severity::note, "recording; end it with Ctrl-C");
    bool running = true;
    for (auto wait = recorder_.next_wait(); wait && running && stop_.received() == 0; wait = recorder_.next_wait()) {
      if (timed) backend_->device().wait(*wait);
      if (!timed) running = backend_->run_unattended(*wait);
      recorder_.recording().poll();
    }
  }

  void start_application() {
    writer_.save_manifest();
    std::vector<std::string> variables{handshake_.emplace().variable()};
    for (const host_spans::Variable& each : host_spans::tracing_variables(writer_.path()))
      variables.push_back(each.name + "=" + each.value);
    application_.emplace(arguments_.program, variables);
  }

  void measure_application() {
    // The application may use the design that is there, and then nothing is missed. If the settings do not fit it, they
    // may fit the one that the application loads; but none loads the simulator.
    const bool begun = backend_->device().loaded_design() && start(Beginning::before_application, unsaid_);
    if (!begun && backend_->device().info().simulated) return;
    measured_ = false;  // Until the program has started, this capture is worth nothing.
    start_application();
    measured_ = begun;
    while (!application_->status() && stop_.received() == 0) {
      if (measured_) writer_.keep();
      try {
        attend();
      } catch (const DesignGone&) {
        lose_design("the design was replaced or removed during the recording");
      }
    }
  }

  /// One turn while the application runs.
  void attend() {
    if (handshake_->is_awaited()) return answer_handshake();
    if (!recorder_.is_measuring()) return look_for_design();
    const std::optional<Nanoseconds> wait = recorder_.next_wait();
    if (!wait) return stop_measuring();
    backend_->run_beside_application(std::min(*wait, design_search_interval));
    recorder_.recording().poll();
    if (beginning_ == Beginning::at_handshake || backend_->device().uptime() < next_read_back_) return;
    next_read_back_ = backend_->device().uptime() + read_back_interval;
    if (recorder_.recording().is_in_force()) return;
    // Perhaps we came in the middle of the load. Nothing measured so far can be trusted, so it is no loss to begin
    // again.
    beginning_ = Beginning::before_application;
    lose_design("the configuration was wiped during the recording, as by loading the design again");
  }

  void answer_handshake() {
    if (beginning_ != Beginning::at_handshake) {
      drop_recording();
      unsaid_ = {};
      settled_ = !start(Beginning::at_handshake, unsaid_);
      if (settled_) measured_ = false;
    }
    handshake_->answer(recorder_.is_measuring());
  }

  void look_for_design() {
    backend_->run_beside_application(design_search_interval);
    if (settled_) return;
    const std::optional<LoadedDesign> loaded = backend_->device().loaded_design();
    if (!loaded || loaded->identity == tried_design_) return;
    drop_recording();
    unsaid_ = {};
    start(Beginning::after_load, unsaid_);
  }

  /// Ends what is being measured without its last readings, and meets the design that is there now.
  void drop_recording() {
    {
      const Exclusive lock(*backend_);
      recorder_.salvage();
      backend_->commit();
    }
    backend_->reopen();
  }

  void lose_design(std::string reason) {
    const bool was_measuring = recorder_.is_measuring();
    drop_recording();
    tried_design_.clear();
    if (!was_measuring) return;
    mark_incomplete(std::move(reason));
    // A design that the application loaded itself is the one that it meant.
    settled_ = beginning_ != Beginning::before_application;
  }

  void stop_measuring() {
    settled_ = true;
    if (!recorder_.is_measuring()) return;
    const Exclusive lock(*backend_);
    try {
      if (invocation_.status == exit_failed) return recorder_.salvage();
      if (!recorder_.recording().is_in_force())
        mark_incomplete("the configuration was wiped during the recording, as by loading the design again; " +
                        std::string(missed_start));
      recorder_.finish();
    } catch (const DesignGone&) {
      recorder_.salvage();
      mark_incomplete("the design was replaced or removed before the last readings were taken");
    } catch (const Error&) {
      recorder_.salvage();
      throw;
    }
  }

  void save_manifest() {
    if (!measured_) return;
    writer_.keep();
    writer_.manifest().complete = !cut_short_;
    writer_.save_manifest();
  }

  /// Passes on a signal that the application has not had from the terminal. A second one ends the wait.
  void wait_for_application() {
    for (int passed = 0; application_ && !application_->status() && stop_.count() < 2;) {
      if (passed < stop_.count() && !stop_.came_from_terminal()) application_->send(stop_.received());
      passed = stop_.count();
      kernel_.sleep(design_search_interval);
    }
  }

  void conclude() {
    invocation_.tell(unsaid_);
    const std::optional<int> status = application_ ? application_->status() : std::nullopt;
    if (stop_.received() != 0) invocation_.status = 128 + stop_.received();
    if (status.value_or(0) != 0) invocation_.status = *status;
    if (!measured_) {
      if (application_ && !unsaid_.has_errors())
        invocation_.tell(Severity::error, "nothing was recorded: no design could be measured while the program ran");
      return;
    }
    writer_.manifest().command_status = status;
    save_manifest();
    for (const std::string& note : writer_.manifest().notes) invocation_.tell(Severity::warning, note);
    invocation_.tell(Severity::note, fmt::format("wrote {} {}; read it with 'aieutil examine -i {}'",
                                                 cut_short_ ? "the incomplete capture" : "the capture", writer_.path(),
                                                 writer_.path()));
  }

  Invocation& invocation_;
  const Arguments& arguments_;
  const StopSignals stop_;
  boards::Kernel& kernel_;
  std::unique_ptr<Backend> backend_;
  capture::CaptureWriter writer_;
  Recorder recorder_;
  std::optional<record::Handshake> handshake_;
  std::optional<record::Application> application_;

  Beginning beginning_ = Beginning::before_application;
  /// The identity of the design that a start was last tried on, and why that failed.
  std::string tried_design_;
  Diagnostics unsaid_;
  Nanoseconds next_read_back_;
  bool measured_ = false;
  bool cut_short_ = false;
  /// No further design is to be looked for.
  bool settled_ = false;
};

}  // namespace

void run_record(Invocation& invocation) {
  if (!invocation.arguments.has("output")) throw UsageError("record needs -o CAPTURE, the folder to create");
  static_cast<void>(seconds_from(invocation.arguments, "duration"));
  Diagnostics diagnostics;
  Settings settings = read_settings(settings_request_from(invocation.arguments), diagnostics);
  invocation.tell(diagnostics);
  if (diagnostics.has_errors()) return invocation.fail("nothing was recorded");
  if (settings.file) invocation.tell(Severity::note, "settings from " + *settings.file);
  if (!settings.found)
    invocation.tell(Severity::note, "no xrt.ini was found, so this measures what the bottleneck report needs");
  Machine machine(invocation.environment.kernel, std::nullopt);
  RecordCommand(invocation, std::move(settings), machine).run();
}

}  // namespace aieutil::cmd
