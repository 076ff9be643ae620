#include <algorithm>

#include "backend/machine.hpp"
#include "base/lists.hpp"
#include "base/stop_signals.hpp"
#include "base/text.hpp"
#include "commands/application_follower.hpp"
#include "commands/commands.hpp"
#include "commands/planning.hpp"
#include "formats/spans/capture_files.hpp"
#include "formats/user_files.hpp"
#include "line/values.hpp"
#include "measure/readings/readings.hpp"
#include "measure/record/application.hpp"
#include "reports/analysis.hpp"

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
        ini_(settings.file),
        backend_(machine.open(arguments_)),
        writer_(*arguments_.value("output"), arguments_.has("force"),
                {.command = arguments_.program, .device = backend_->device().info()}),
        recorder_(invocation, std::move(settings), with_design_of(*backend_, hints_from(arguments_)),
                  seconds_from(arguments_, "duration"), *backend_, writer_),
        designs_(invocation, recorder_, *backend_, writer_) {}

  void run() {
    guarded([&] { arguments_.program.empty() ? measure_unattended() : measure_application(); });
    if (application_ && follower_->must_keep_off()) {
      backend_->let_go();
      follower_->release();
      wait_for_application();
      if (!failed_ && application_->status()) guarded([&] { follower_->see_what_is_left(); });
    }
    if (!failed_) guarded([&] { designs_.finish(); });
    if (failed_) guarded([&] { designs_.salvage(); });
    guarded([&] {
      const std::lock_guard lock(backend_->store());
      recorder_.take_off();
      recorder_.put_back();
      backend_->commit();
    });
    backend_->let_go();
    if (follower_) follower_->release();
    if (!has_capture()) invocation_.status = exit_failed;
    if (stop_.received() != 0)
      designs_.mark_incomplete(fmt::format("the recording was interrupted by signal {}", stop_.received()));
    if (has_capture()) guarded([&] { designs_.save(); });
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
      designs_.mark_incomplete(error.what());
      failed_ = true;
    }
  }

  /// Until the program has started, its capture is worth nothing.
  [[nodiscard]] bool has_capture() const {
    return designs_.has_measured() && (arguments_.program.empty() || application_);
  }

  void measure_unattended() {
    if (!designs_.start(DesignFollower::Beginning::before_application)) return;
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
    std::vector<std::string> variables = follower_->variables();
    for (std::string& each : record::switches_off_for_xrt(ini_, arguments_.program.front(), *folder_))
      variables.push_back(std::move(each));
    for (const host_spans::Variable& each : host_spans::tracing_variables(writer_.path()))
      variables.push_back(each.name + "=" + each.value);
    // With the sample that ends a recording, this encloses all of the application's spans.
    if (recorder_.is_measuring()) recorder_.recording().sample_clocks();
    backend_->let_go();
    backend_->begin_keeping_pace();
    application_.emplace(arguments_.program, variables);
  }

  void measure_application() {
    follower_.emplace(invocation_, designs_, recorder_, *backend_, folder_.emplace());
    if (!follower_->prepare() || stop_.received() != 0) return;
    start_application();
    // The last turn comes after the application's end, and so sees all that it did.
    for (bool running = true; running && stop_.received() == 0;) {
      running = !application_->status();
      if (designs_.has_measured() && !follower_->must_keep_off()) writer_.keep();
      if ((running || recorder_.is_measuring()) && !follower_->attend()) return;
    }
  }

  /// Passes on a signal that the application has not had from the terminal. A second one ends the wait.
  void wait_for_application() {
    while (application_ && !application_->status() && stop_.count() < 2) {
      const int signals = stop_.count();
      if (std::exchange(signals_passed_, signals) < signals && !stop_.came_from_terminal())
        application_->send(stop_.received());
      kernel_.sleep(milliseconds(1));
    }
  }

  void conclude() {
    if (!has_capture()) invocation_.tell(designs_.unsaid());
    const std::optional<int> status = application_ ? application_->status() : std::nullopt;
    if (stop_.received() != 0) invocation_.status = 128 + stop_.received();
    if (status.value_or(0) != 0) invocation_.status = *status;
    if (!has_capture()) {
      if (!application_ || failed_ || designs_.unsaid().has_errors()) return;
      for (const std::string& text : designs_.left_out()) invocation_.tell(Severity::warning, text);
      return invocation_.tell(Severity::error, "nothing was recorded: no design was seen while the program ran; " +
                                                   follower_->why_unseen());
    }
    for (capture::CaptureWriter::Folder& folder : writer_.folders()) {
      folder.manifest.command_status = status;
      capture::CaptureWriter::save(folder);
      tell_of(folder);
    }
    for (const capture::CaptureWriter::Folder& folder : writer_.folders()) {
      if (contains(folder.manifest.files, capture::timeout_dump_file)) return tell_of_timeout(folder);
    }
  }

  /// What `examine` would say of the first job that timed out.
  void tell_of_timeout(const capture::CaptureWriter::Folder& folder) {
    Capture capture = capture::read_inputs(std::array{folder.path}, {Part::progress, Part::errors});
    if (&folder == &writer_.folders().front()) capture::apply_hints(hints_from(arguments_), capture);
    examine::Analysis analysis(capture, {}, {});
    if (const check::TimeoutReport* timeouts = capture.errors ? analysis.timeouts() : nullptr) {
      for (const check::StoppedAt& stop : timeouts->stops) invocation_.tell(Severity::note, stop.sentence);
      invocation_.tell(Severity::note, "'aieutil check' says of the design: " + timeouts->check.summary);
    }
    invocation_.tell(Severity::warning,
                     fmt::format("a job timed out. {} 'aieutil examine -i {} -r bottleneck' shows more",
                                 analysis.bottleneck().summary, folder.path));
  }

  void tell_of(const capture::CaptureWriter::Folder& folder) const {
    const capture::Manifest& manifest = folder.manifest;
    // A failure has been told already.
    if (!failed_) {
      for (const std::string& note : manifest.notes) invocation_.tell(Severity::warning, note);
    }
    const auto is_full = [](const capture::StoredStream& stream) { return stream.full == true; };
    if (const auto full = manifest.trace ? std::ranges::count_if(manifest.trace->streams, is_full) : 0; full != 0) {
      invocation_.tell(
          Severity::warning,
          fmt::format("{} of {} filled, so the trace ends early; raise buffer_size, or set reuse_buffer=true", full,
                      count_of(manifest.trace->streams.size(), "trace buffer")));
    }
    invocation_.tell(Severity::note, fmt::format("wrote the {0}capture {1}; read it with 'aieutil examine -i {1}'",
                                                 manifest.complete ? "" : "incomplete ", folder.path));
  }

  Invocation& invocation_;
  const Arguments& arguments_;
  const StopSignals stop_;
  boards::Kernel& kernel_;
  std::optional<std::string> ini_;
  std::unique_ptr<Backend> backend_;
  capture::CaptureWriter writer_;
  Recorder recorder_;
  DesignFollower designs_;
  std::optional<record::PrivateFolder> folder_;
  std::optional<ApplicationFollower> follower_;
  std::optional<record::Application> application_;
  int signals_passed_ = 0;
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
