
#include "render/reports/diff.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "commands/commands.hpp"
#include "console/destination.hpp"
#include "console/invocation.hpp"
#include "formats/design/design_file.hpp"
#include "formats/user_files.hpp"
#include "reports/exports.hpp"

namespace aieutil::cmd {
namespace {

double threshold_from(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value("threshold");
  if (!text) return diff::default_threshold_percent;
  const std::optional<double> percent = parse_real(text->ends_with('%') ? text->substr(0, text->size() - 1) : *text);
  if (!percent || *percent < 0)
    throw UsageError("--threshold takes a percentage of 0 or more, such as 5, not {}", quote(*text));
  return *percent;
}

std::optional<diff::Per> per_from(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value("per");
  if (!text) return std::nullopt;
  const std::optional<diff::Per> per = enum_from_name<diff::Per>(to_lower(*text));
  if (!per) throw UsageError("--per takes run, call or word, not {}", quote(*text));
  return per;
}

Capture read_side(const std::string& path, capture::Hints hints, const std::vector<std::string>& own_designs) {
  if (!own_designs.empty()) hints.designs = design_files(own_designs);
  Capture capture = capture::read_inputs({&path, 1}, {Part::profile, Part::trace, Part::timestamps, Part::progress});
  // Comparing what is left of a damaged capture could hide the very regression.
  if (!capture.absent.empty()) throw Error("{}", capture.absent.begin()->second.reason);
  capture::apply_hints(hints, capture);
  return capture;
}

diff::Side side_of(const std::string& path, examine::Analysis& analysis) {
  const Capture& capture = analysis.capture();
  return {.label = path,
          .context = capture.context,
          .evidence = analysis.evidence(),
          .timestamps = capture.timestamps ? &analysis.timestamps() : nullptr,
          .complete = capture.complete};
}

}  // namespace

void run_diff(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  arguments.forbid_with("design", {"old-design", "new-design"});
  const diff::Options wanted{.threshold_percent = threshold_from(arguments), .per = per_from(arguments)};
  const ReportOptions options = report_options_from(arguments);
  const capture::Hints hints = hints_from(arguments);
  Destination destination(invocation);

  const Capture old_capture = read_side(arguments.operands.at(0), hints, arguments.all("old-design"));
  const Capture new_capture = read_side(arguments.operands.at(1), hints, arguments.all("new-design"));
  ProgressBar bar(invocation);
  examine::Analysis old_analysis(old_capture, options, bar.as_callback());
  examine::Analysis new_analysis(new_capture, options, bar.as_callback());
  if (destination.format() == Format::html) {
    old_analysis.prepare_page(2);
    new_analysis.prepare_page(2);
  }
  const diff::DiffReport report =
      diff::compare(side_of(arguments.operands[0], old_analysis), side_of(arguments.operands[1], new_analysis), wanted);
  bar.clear();
  if (has_findings(report)) invocation.status = exit_findings;
  destination.deliver(section_of(report), [&](html::Overview& overview) {
    examine::add_comparison(overview, report, old_analysis, new_analysis);
  });
}

}  // namespace aieutil::cmd
