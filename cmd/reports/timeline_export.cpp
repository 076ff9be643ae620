#include "reports/timeline_export.hpp"

#include "analysis/timeline/trace_timeline.hpp"
#include "render/timeline/one_timeline.hpp"
#include "render/timeline/write.hpp"

namespace aieutil::examine {

Parts timed_parts(const Document& document) {
  Parts shown;
  for (const DocumentSection& each : document.sections) {
    if (each.section && each.info->on_timeline) shown.insert(each.info->made_from.front());
  }
  return shown;
}

host_spans::TimedParts gather_timed(const Parts& shown, Analysis& analysis, timeline::TimelineSource* tiles) {
  const Capture& capture = analysis.capture();
  host_spans::TimedParts parts{.clock_samples = capture.clock_samples, .trace = tiles};
  if (shown.contains(Part::host_spans)) parts.host_traces = capture.host_traces;
  if (shown.contains(Part::timestamps)) parts.stamps = &*capture.timestamps;
  if (shown.contains(Part::profile)) parts.counters = &analysis.profile();
  if (shown.contains(Part::errors)) parts.errors = &analysis.errors();
  return parts;
}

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

}  // namespace aieutil::examine
