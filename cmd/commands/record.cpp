#include "backend/machine.hpp"
#include "base/stop_signals.hpp"
#include "commands/commands.hpp"
#include "commands/design_follower.hpp"
#include "commands/planning.hpp"
#include "host_spans/capture_files.hpp"
#include "line/values.hpp"
#include "record/application.hpp"

namespace aieutil::cmd {
namespace {

/// One `record`, from the capture's folder to the exit status, whatever the application, the user's signals and
/// failures do meanwhile.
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
                  *backend_, writer_),
        follower_(invocation, recorder_, *backend_, writer_.manifest()) {}

  void run() {
    guarded([&] { arguments_.program.empty() ? measure_unattended() : measure_application(); });
    guarded([&] { follower_.stop(invocation_.status == exit_failed); });
    guarded([&] {
      const Exclusive lock(*backend_);
      recorder_.restore();
      backend_->commit();
    });
    handshake_.reset();
    if (!has_capture()) invocation_.status = exit_failed;
    if (stop_.received() != 0)
      follower_.mark_incomplete(fmt::format("the recording was interrupted by signal {}", stop_.received()));
    guarded([&] { save_manifest(); });
    wait_for_application();
    guarded([&] { conclude(); });
  }

 private:
  /// Whatever fails, the device must still be restored and the application left to finish.
  void guarded(const std::function<void()>& action) {
    try {
      action();
    } catch (const std::exception& error) {
      invocation_.fail(error.what());
      follower_.mark_incomplete(error.what());
      failed_ = true;
    }
  }

  /// Until the program has started, its capture is worth nothing.
  [[nodiscard]] bool has_capture() const {
    return follower_.has_measured() && (arguments_.program.empty() || application_);
  }

  void measure_unattended() {
    if (!follower_.start_at_once()) return;
    writer_.keep();
    const bool timed = arguments_.has("duration");
    if (!timed && backend_->is_driven_by_application())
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
    // With the sample that ends a recording, this encloses all of the application's spans.
    if (recorder_.is_measuring()) recorder_.recording().sample_clocks();
    backend_->begin_keeping_pace();
    application_.emplace(arguments_.program, variables);
  }

  void measure_application() {
    if (!follower_.prepare_for_application() || stop_.received() != 0) return;
    start_application();
    // The last turn comes after the application's end, and so sees all that it did.
    for (bool running = true; running && stop_.received() == 0;) {
      running = !application_->status();
      if (follower_.has_measured()) writer_.keep();
      if (running || recorder_.is_measuring()) follower_.attend(*handshake_);
    }
  }

  void save_manifest() {
    if (!has_capture()) return;
    writer_.keep();
    writer_.manifest().complete = follower_.is_complete();
    writer_.save_manifest();
  }

  /// Passes on a signal that the application has not had from the terminal. A second one ends the wait.
  void wait_for_application() {
    for (int passed = 0; application_ && !application_->status() && stop_.count() < 2;) {
      if (passed < stop_.count() && !stop_.came_from_terminal()) application_->send(stop_.received());
      passed = stop_.count();
      kernel_.sleep(milliseconds(1));
    }
  }

  void conclude() {
    invocation_.tell(follower_.unsaid());
    const std::optional<int> status = application_ ? application_->status() : std::nullopt;
    if (stop_.received() != 0) invocation_.status = 128 + stop_.received();
    if (status.value_or(0) != 0) invocation_.status = *status;
    if (!has_capture()) {
      if (!application_ || failed_ || follower_.unsaid().has_errors()) return;
      return invocation_.tell(
          Severity::error,
          fmt::format("nothing was recorded: no design was seen while the program ran; if it runs only briefly, {}",
                      handshake_advice));
    }
    writer_.manifest().command_status = status;
    save_manifest();
    // A failure has been told already.
    if (!failed_) {
      for (const std::string& note : writer_.manifest().notes) invocation_.tell(Severity::warning, note);
    }
    invocation_.tell(Severity::note, fmt::format("wrote the {0}capture {1}; read it with 'aieutil examine -i {1}'",
                                                 follower_.is_complete() ? "" : "incomplete ", writer_.path()));
  }

  Invocation& invocation_;
  const Arguments& arguments_;
  const StopSignals stop_;
  boards::Kernel& kernel_;
  std::unique_ptr<Backend> backend_;
  capture::CaptureWriter writer_;
  Recorder recorder_;
  DesignFollower follower_;
  std::optional<record::Handshake> handshake_;
  std::optional<record::Application> application_;
  bool failed_ = false;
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
