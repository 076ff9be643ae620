#include "reports/exports.hpp"

#include <algorithm>

#include "analysis/timeline/trace_timeline.hpp"
#include "base/text.hpp"
#include "render/html/cards.hpp"
#include "render/timeline/one_timeline.hpp"

namespace aieutil::examine {
namespace {

/// What the reports of a document have to show over time. Empty if none has anything.
Parts timed_parts(const Document& document) {
  Parts shown;
  for (const DocumentSection& each : document.sections) {
    if (each.section && each.info->on_timeline) shown.insert(each.info->made_from.front());
  }
  return shown;
}

/// Those of the parts that the capture has. `tiles` is the trace's source, if `shown` has the trace.
host_spans::TimedParts gather_timed(const Parts& shown, Analysis& analysis, timeline::TimelineSource* tiles) {
  const Capture& capture = analysis.capture();
  host_spans::TimedParts parts{.clock_samples = capture.clock_samples, .trace = tiles};
  if (shown.contains(Part::host_spans)) parts.host_traces = capture.host_traces;
  if (shown.contains(Part::timestamps)) parts.stamps = &*capture.timestamps;
  if (shown.contains(Part::profile)) parts.counters = &analysis.profile();
  if (shown.contains(Part::errors)) parts.errors = &analysis.errors();
  return parts;
}

bool has_report(const Document& document, std::string_view name) {
  return std::ranges::any_of(document.sections,
                             [&](const DocumentSection& each) { return each.section && each.info->name == name; });
}

/// The reports of these parts. With a verdict, also those that it rests on.
html::RunReports reports_of(Analysis& analysis, Parts& shown, bool has_verdict) {
  const Capture& capture = analysis.capture();
  for (const Part part : {Part::trace, Part::profile}) {
    if (has_verdict && capture.has(part)) shown.insert(part);
  }
  html::RunReports reports{.capture = capture};
  if (shown.contains(Part::trace)) reports.trace = &analysis.trace();
  if (shown.contains(Part::profile)) reports.profile = &analysis.profile();
  if (shown.contains(Part::timestamps)) reports.timestamps = &analysis.timestamps();
  if (shown.contains(Part::host_spans)) reports.spans = &analysis.spans();
  if (shown.contains(Part::errors)) reports.errors = &analysis.errors();
  if (has_verdict) reports.verdict = &analysis.bottleneck();
  return reports;
}

html::Side side_of(const html::RunReports& reports, Parts shown, Analysis& analysis, std::size_t sides) {
  const Capture& capture = analysis.capture();
  html::Side side{.budgets = diagnosis::split_time(reports.trace, reports.verdict), .trace = reports.trace};
  const diagnosis::Evidence evidence{.profile = reports.profile,
                                     .trace = reports.trace,
                                     .snapshots = capture.snapshots,
                                     .routes = capture.routes.value_or(status::Routes{})};
  side.array = diagnosis::view_array(evidence, capture.context, analysis.options());
  if (reports.errors != nullptr) side.array->add_errors(*reports.errors);
  if (reports.verdict != nullptr) side.array->add_verdict(*reports.verdict);

  // An error has the host's time, which would push cycles off the axis unless the two clocks were compared.
  if (capture.clock_samples.empty() && !shown.contains(Part::host_spans) && shown.size() > 1) shown.erase(Part::errors);
  const auto tiles = reports.trace != nullptr ? analysis.trace_for_page() : nullptr;
  side.timeline = host_spans::picture_one_timeline(gather_timed(shown, analysis, tiles.get()), capture.context,
                                                   analysis.options(), html::timeline_limits(sides));
  return side;
}

}  // namespace

std::vector<std::string> export_timeline(timeline::Format format, const Document& document, Analysis& analysis,
                                         Output& output) {
  const Parts shown = timed_parts(document);
  if (shown.empty())
    throw UsageError("a timeline shows the reports trace, profile, timestamp, spans and error; name some with -r");
  const auto tiles =
      shown.contains(Part::trace) ? trace::timeline_source(analysis.trace(), analysis.progress()) : nullptr;
  return host_spans::write_one_timeline(format, gather_timed(shown, analysis, tiles.get()), analysis.capture().context,
                                        analysis.options(), output);
}

void export_page(const Document& document, Analysis& analysis, std::span<const std::string> inputs, Output& output) {
  html::Overview overview{.subject = inputs.empty() ? "This machine" : join(inputs, ", ")};
  if (document.device) {
    if (inputs.empty()) overview.subject = document.device->name;
    Parts shown = timed_parts(document);
    html::RunReports reports = reports_of(analysis, shown, has_report(document, "bottleneck"));
    for (const DocumentSection& each : document.sections) {
      if (!each.section)
        reports.failures.push_back(fmt::format("The {} report could not be made: {}", each.info->name, each.failure));
    }
    html::describe_run(overview, reports, analysis.options());
    overview.sides.push_back(side_of(reports, shown, analysis, 1));
    if (has_report(document, "design") && overview.sides[0].array->shadings.empty() && reports.errors == nullptr &&
        reports.verdict == nullptr)
      overview.sides[0].array = diagnosis::view_design(*analysis.capture().context.design);
  }
  // The verdict's evidence comes first, and the errors last.
  std::vector<DocumentSection> sections = document.sections;
  std::ranges::stable_sort(sections, {}, [](const DocumentSection& each) {
    return each.info->name == "bottleneck" ? 0 : each.info->name == "error" ? 2 : 1;
  });
  const auto print_reports = [&](Page& page) {
    if (document.host) document.host->text(page);
    for (const DocumentSection& each : sections) {
      if (each.section) each.section->text(page);
    }
  };
  html::write_page(overview, print_reports, analysis.options().verbose, output);
}

void add_comparison(html::Overview& overview, const diff::DiffReport& report, Analysis& old, Analysis& now) {
  std::vector<html::RunReports> runs;
  for (const auto& [label, analysis] : {std::pair("Old", &old), std::pair("New", &now)}) {
    const Capture& capture = analysis->capture();
    Parts shown;
    if (capture.timestamps && !capture.timestamps->buffers.empty()) shown.insert(Part::timestamps);
    runs.push_back(reports_of(*analysis, shown, capture.profile || capture.trace));
    overview.sides.push_back(side_of(runs.back(), shown, *analysis, 2));
    overview.sides.back().label = label;
  }
  html::describe_comparison(overview, report, runs[0], runs[1]);
}

}  // namespace aieutil::examine
