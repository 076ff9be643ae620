#include <algorithm>

#include "backend/machine.hpp"
#include "base/json.hpp"
#include "base/stop_signals.hpp"
#include "base/text.hpp"
#include "commands/commands.hpp"
#include "commands/planning.hpp"
#include "console/destination.hpp"
#include "console/invocation.hpp"
#include "measure/from_device.hpp"
#include "measure/readings/readings.hpp"
#include "render/reports/bottleneck.hpp"
#include "render/reports/machine.hpp"
#include "render/timeline/write.hpp"
#include "render/writers/terminal_page.hpp"
#include "reports/analysis.hpp"
#include "reports/document.hpp"
#include "reports/exports.hpp"
#include "reports/selection.hpp"

namespace aieutil::cmd {
namespace {

constexpr std::string_view clear_screen = "\x1b[H\x1b[2J";

std::optional<timeline::Format> as_timeline(Format format) { return enum_from_name<timeline::Format>(name_of(format)); }

examine::Selection select_reports(const Arguments& arguments, Format format) {
  examine::Selection selection(arguments.all("report"));
  if (!selection.is_empty()) return selection;
  if (as_timeline(format)) {
    selection.add_those_with(&examine::ReportInfo::on_timeline);
  } else if (arguments.has("input") ||
             (format == Format::html && (!arguments.has("design") || arguments.has("device")))) {
    selection.add_those_with(&examine::ReportInfo::shown_unasked);
  } else if (!arguments.has("map") && (format == Format::dot || arguments.has("design"))) {
    selection.add(examine::find_report("design"), true);
  } else {
    selection.add(examine::find_report(arguments.has("map") ? "profile" : "host"), true);
  }
  return selection;
}

bool holds_every_figure(Format format) {
  return format == Format::text || format == Format::json || format == Format::html;
}

bool has_form(Format format, const examine::DocumentSection& made) {
  if (as_timeline(format)) return made.info->on_timeline;
  if (format == Format::csv) return static_cast<bool>(made.section->csv);
  if (format == Format::dot) return static_cast<bool>(made.section->dot);
  return format != Format::prometheus || made.section->metrics;
}

/// One `examine`: a single report, or one for each window of `--watch`.
class Examination {
 public:
  explicit Examination(Invocation& invocation)
      : invocation_(invocation),
        arguments_(invocation.arguments),
        options_(report_options_from(arguments_)),
        watch_(seconds_from(arguments_, "watch")),
        duration_(seconds_from(arguments_, "duration")),
        selection_(select_reports(arguments_, format_from(arguments_))),
        hints_(hints_from(arguments_)),
        destination_(invocation),
        machine_(invocation.environment.kernel, arguments_.value("sysroot")) {
    const Format format = destination_.format();
    if (watch_ && format != Format::text && format != Format::json)
      throw UsageError("--watch gives text or JSON, not {}", name_of(format));
    if (arguments_.has("map") && format != Format::text && format != Format::html && !arguments_.has("output"))
      throw UsageError("--map draws on the text report, which -f {} replaces; add -o FILE to get both",
                       name_of(format));
    require_use_of_flags(selection_, nullptr);
    if (watch_ && selection_.names("trace"))
      throw UsageError("reading a trace ends it, so it cannot be watched; name the other reports with -r");
    if (!arguments_.has("input") && !is_about_files_alone() &&
        (selection_.needs_capture() || arguments_.has("device") || arguments_.has("partition")))
      backend_ = machine_.open(arguments_);
    if (backend_) hints_ = with_design_of(*backend_, std::move(hints_));
  }

  void run() {
    if (!watch_) return report_once(duration_);
    const StopSignals stop;
    for (Nanoseconds watched; stop.received() == 0 && (!duration_ || watched < *duration_); watched += *watch_) {
      const Nanoseconds frame_end = host_monotonic_time() + *watch_;
      report_once(watch_);
      invocation_.environment.out.flush();
      if (invocation_.status == exit_failed) return;
      // A board has slept through the window, but the simulator has raced through it.
      if (const Nanoseconds rest = frame_end - host_monotonic_time(); rest > Nanoseconds{0} && stop.received() == 0) {
        machine_.kernel().sleep(rest);
      }
    }
  }

 private:
  /// The design report needs no device, unless one is named.
  [[nodiscard]] bool is_about_files_alone() const {
    return !hints_.designs.empty() && selection_.parts() == Parts{Part::design} && !arguments_.has("device") &&
           !arguments_.has("partition");
  }

  /// Once before any reading, so that a mistake changes nothing, and again when it is known which reports have data.
  void require_use_of_flags(const examine::Selection& selection, const Capture* capture) {
    for (const examine::FlagUse& use : examine::flag_uses()) {
      if (!arguments_.has(use.flag) || (use.flag == "duration" && (watch_ || capture != nullptr))) continue;
      const Format format = destination_.format();
      if (use.needs_text_or_json && !holds_every_figure(format) && !arguments_.has("output"))
        throw UsageError("--{} adds nothing to -f {}; use text, json or html", use.flag, name_of(format));
      const std::optional<std::string> note = examine::require_use(use, selection, capture);
      if (note && capture != nullptr) invocation_.tell(Severity::note, *note);
    }
  }

  /// With -o, a report that the file cannot hold is still shown as text.
  void require_forms(const examine::Document& document) const {
    if (arguments_.has("output")) return;
    const Format format = destination_.format();
    const auto refuse = [&](std::string_view report) {
      throw UsageError("the {} report has no {} form; leave it out, or use -f json", report, name_of(format));
    };
    const bool holds_host = holds_every_figure(format) || format == Format::xbutil_json;
    if (selection_.names("host") && !holds_host) refuse("host");
    for (const examine::DocumentSection& made : document.sections) {
      if (made.section && selection_.names(made.info->name) && !has_form(format, made)) refuse(made.info->name);
    }
  }

  [[nodiscard]] Capture take_capture(std::optional<Nanoseconds> window) {
    Parts parts = selection_.parts();
    if (options_.map_metric) parts.insert({Part::profile, Part::errors});
    if (as_timeline(destination_.format()) || destination_.format() == Format::html) parts.insert(Part::clocks);
    if (arguments_.has("input") || is_about_files_alone()) {
      Capture capture = capture::read_inputs(arguments_.all("input"), parts);
      if (!arguments_.has("input")) capture.device.name = join(arguments_.all("design"), ", ");
      capture::apply_hints(hints_, capture);
      return capture;
    }
    if (!selection_.needs_capture()) return {};
    Capture capture = capture::read_device(
        backend_->device(), backend_->store(),
        {.wanted = parts, .leave_trace_running = !stops_trace(), .window = window, .hints = hints_, .commit = [this] {
           backend_->commit();
         }});
    if (parts.contains(Part::trace) && !capture.trace) capture::add_simulated_trace(backend_->design_trace(), capture);
    if (parts.contains(Part::platform))
      capture.platform = status::describe_platform(backend_->device(), backend_->readiness());
    return capture;
  }

  /// Only on the user's word: by its name, or by asking for a timeline or a page with no -r.
  [[nodiscard]] bool stops_trace() const {
    return selection_.names("trace") || (selection_.includes("trace") && !arguments_.has("report"));
  }

  [[nodiscard]] examine::Document compose(const examine::Selection& selection, examine::Analysis& analysis) {
    const Capture& capture = analysis.capture();
    examine::Document document{.complete = capture.complete, .notes = capture.notes};
    if (selection_.needs_capture()) document.device = capture.device;
    for (const examine::ChosenReport& report : selection.reports()) {
      if (!report.info->needs_capture()) {
        if (report.named || !arguments_.has("input")) document.host = section_owning(machine_.describe());
        continue;
      }
      examine::DocumentSection& made = document.sections.emplace_back(examine::DocumentSection{.info = report.info});
      try {
        made.section = report.info->make(analysis);
      } catch (const UsageError&) {
        throw;
      } catch (const Error& error) {
        made.failure = error.what();
        invocation_.fail(selection.reports().size() == 1
                             ? made.failure
                             : fmt::format("{} report: {}", report.info->name, made.failure));
      }
    }
    return document;
  }

  void write_data(const examine::Document& document, examine::Analysis& analysis, Output& output) const {
    const Format format = destination_.format();
    if (const auto timeline = as_timeline(format)) {
      for (const std::string& note : examine::export_timeline(*timeline, document, analysis, output))
        invocation_.tell(Severity::note, note);
      return;
    }
    if (format == Format::html) return examine::export_page(document, analysis, arguments_.all("input"), output);
    if (format == Format::xbutil_json) return examine::write_xbutil_json(document, output);
    if (format == Format::csv) return examine::write_csv(document, output);
    if (format == Format::dot) return examine::write_dot(document, output);
    if (format == Format::prometheus) return examine::write_metrics(document, output);
    if (watch_) return output.write(dump_json(examine::document_json(document)) + '\n');
    write_json(examine::document_json(document), output);
  }

  void report_once(std::optional<Nanoseconds> window) {
    const Capture capture = take_capture(window);
    examine::Selection selection = selection_;
    for (const std::string& reason : selection.drop_those_without_data(capture))
      invocation_.tell(Severity::note, reason);
    if (selection.is_empty()) throw Error("there is nothing to report: {} holds no readings", capture.device.name);

    // A trace that comes with its design gets a verdict, and a page opens with one whatever it rests on.
    const bool is_judged = destination_.format() == Format::html
                               ? capture.trace || capture.profile
                               : capture.trace && arguments_.has("design") && !arguments_.has("tile") &&
                                     holds_every_figure(destination_.format());
    if (is_judged && !arguments_.has("report")) selection.add(examine::find_report("bottleneck"), false);
    require_use_of_flags(selection, &capture);
    ProgressBar bar(invocation_);
    examine::Analysis analysis(capture, options_, bar.as_callback());
    if (destination_.format() == Format::html) analysis.prepare_page(1);
    const examine::Document document = compose(selection, analysis);
    if (!document.host &&
        std::ranges::none_of(document.sections, [](const auto& each) { return each.section.has_value(); }))
      return;
    // The bottleneck report draws a map of its own.
    const auto map = options_.map_metric && !selection.includes("bottleneck") ? analysis.map() : std::nullopt;
    bar.clear();
    require_forms(document);
    examine::require_selected_tiles(options_.tiles, capture.context.geometry, document);
    if (options_.map_metric && !map && !selection.includes("bottleneck"))
      throw Error("--map has nothing to draw: no tile has a figure for {}", quote(*options_.map_metric));
    if (invocation_.status == exit_done && arguments_.has("check") && document.has_findings())
      invocation_.status = exit_findings;
    if (!capture.complete && destination_.format() != Format::text)
      invocation_.tell(Severity::warning, "the capture is incomplete: it was cut short or is damaged");

    // These formats have no place for what the simulator has to say of its figures.
    if (capture.device.simulated && destination_.format() != Format::text && destination_.format() != Format::json) {
      for (const std::string& note : capture.notes) invocation_.tell(Severity::note, note);
    }
    const TextStyle style = invocation_.text_style();
    const auto text = [&](Page& page) {
      print(document, page);
      if (map) draw(*map, page);
    };
    if (watch_ && style.terminal_height && destination_.format() == Format::text && !arguments_.has("batch"))
      return invocation_.environment.out.write(std::string(style.colour ? clear_screen : "\n") +
                                               one_screen(text, style));
    destination_.deliver(
        Rendering{.text = text, .data = [&](Output& output) { write_data(document, analysis, output); }});
  }

  Invocation& invocation_;
  const Arguments& arguments_;
  ReportOptions options_;
  std::optional<Nanoseconds> watch_;
  std::optional<Nanoseconds> duration_;
  examine::Selection selection_;
  capture::Hints hints_;
  Destination destination_;
  Machine machine_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace

void run_examine(Invocation& invocation) {
  invocation.arguments.forbid_with("input", {"device", "partition", "watch", "duration", "sysroot"});
  invocation.arguments.forbid_with("watch", {"output"});
  Examination(invocation).run();
}

}  // namespace aieutil::cmd
