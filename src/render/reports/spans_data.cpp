#include "base/json.hpp"
#include "render/reports/spans.hpp"

namespace aieutil::host_spans {
namespace {

Json figure_json(const SpanSummary& span, std::uint64_t Spread::*figure) {
  return span.lengths ? Json(*span.lengths.*figure) : Json();
}

Json with_share(Json json, const std::optional<BusyShare>& share, Nanoseconds time) {
  json["busy_ns"] = share ? Json(share->busy) : Json();
  json["unexplained_ns"] = share ? Json(time - share->busy) : Json();
  json["before_ns"] = share ? Json(share->before) : Json();
  json["after_ns"] = share ? Json(share->after) : Json();
  return json;
}

Json summary_json(const SpanSummary& span) {
  return with_share(Json::object({{"name", span.name},
                                  {"kind", name_of(span.kind)},
                                  {"channel", span.channel},
                                  {"count", span.count},
                                  {"not_ended", span.not_ended},
                                  {"beyond_recording", span.beyond_recording},
                                  {"total_ns", span.lengths ? Json(span.total) : Json()},
                                  {"min_ns", figure_json(span, &Spread::min)},
                                  {"median_ns", figure_json(span, &Spread::median)},
                                  {"p99_ns", figure_json(span, &Spread::p99)},
                                  {"max_ns", figure_json(span, &Spread::max)}}),
                    span.tiles, span.total);
}

Json payload_json(const OwnedPayload& payload) {
  if (const auto* integer = std::get_if<std::int64_t>(&payload)) return *integer;
  if (const auto* real = std::get_if<double>(&payload)) return *real;
  const auto* text = std::get_if<std::string>(&payload);
  return text != nullptr ? Json(*text) : Json();
}

Json single_json(const HostSpanReport& report, const SingleSpan& single) {
  const HostSpan& span = single.span;
  const HostThread& thread = report.trace.threads[span.thread];
  return with_share(Json::object({{"name", report.trace.names[span.name]},
                                  {"kind", name_of(span.kind)},
                                  {"pid", report.trace.processes[thread.process].id},
                                  {"thread", thread.id},
                                  {"payload", payload_json(span.payload)},
                                  {"begin_ns", (span.begin - *report.origin).value},
                                  {"time_ns", (span.end - span.begin).value}}),
                    single.tiles, span.end - span.begin);
}

Json alignment_json(const Alignment& alignment) {
  return Json::object({{"method", name_of(alignment.method)},
                       {"samples", alignment.samples},
                       {"samples_before_reset", alignment.samples_before_reset},
                       {"error_ns", alignment.error.value},
                       {"measured_mhz", to_json(alignment.measured_rate)},
                       {"drift_ppm", alignment.drift_ppm}});
}

}  // namespace

Json report_json(const HostSpanReport& report) {
  const auto process_json = [](const HostProcess& process) {
    return Json::object({{"pid", process.id},
                         {"program", process.program},
                         {"events", process.events},
                         {"lost_events", process.lost_events},
                         {"lost_device_spans", process.lost_device_spans}});
  };
  const auto mark_json = [&](const MarkSummary& mark) {
    return Json::object({{"name", mark.name},
                         {"count", mark.count},
                         {"first_ns", (mark.first - *report.origin).value},
                         {"uptime_ns", to_json(mark.uptime)}});
  };
  const std::optional<BusyBasis>& basis = report.basis;
  return Json::object(
      {{"complete", !has_findings(report)},
       {"findings", long_list(report.trace.findings, to_json<Finding>)},
       {"events", report.sum_of(&HostProcess::events)},
       {"lost_events", report.sum_of(&HostProcess::lost_events)},
       {"lost_device_spans", report.sum_of(&HostProcess::lost_device_spans)},
       {"origin_ns", to_json(report.origin)},
       {"alignment", report.alignment ? alignment_json(*report.alignment) : Json()},
       {"busy",
        basis ? Json::object({{"measure", name_of(basis->measure)}, {"lower_bound", basis->lower_bound}}) : Json()},
       {"processes", long_list(report.trace.processes, process_json)},
       {"spans", long_list(report.spans, summary_json)},
       {"longest", long_list(report.longest, [&](const SingleSpan& single) { return single_json(report, single); })},
       {"marks", long_list(report.marks, mark_json)}});
}

void write_csv(const HostSpanReport& report, CsvWriter& csv) {
  csv.header({"name", "kind", "count", "not_ended", "total_ns", "min_ns", "median_ns", "p99_ns", "max_ns", "busy_ns",
              "unexplained_ns"});
  for (const SpanSummary& span : report.spans) csv.row_of(summary_json(span));
}

void add_metrics(const HostSpanReport& report, MetricsWriter& metrics) {
  using Type = MetricFamily::Type;
  constexpr MetricFamily lost{"host_events_lost_total", Type::counter, "Host events that were not written."};
  constexpr MetricFamily count{"host_spans_total", Type::counter, "Host spans that ended."};
  constexpr MetricFamily time{"host_span_seconds_total", Type::counter, "Time inside host spans."};
  constexpr MetricFamily busy{"host_span_busy_seconds_total", Type::counter,
                              "Time inside host spans with a tile busy."};
  constexpr MetricFamily complete{"host_trace_complete", Type::gauge, "0 if events were lost or a file is incomplete."};
  metrics.add(complete, {}, has_findings(report) ? 0 : 1);
  metrics.add(lost, {}, static_cast<double>(report.sum_of(&HostProcess::lost_events)));
  for (const SpanSummary& span : report.spans) {
    const std::vector<MetricLabel> labels{{"name", span.name}, {"kind", std::string(name_of(span.kind))}};
    metrics.add(count, labels, static_cast<double>(span.count));
    metrics.add(time, labels, to_seconds(span.total));
    if (span.tiles) metrics.add(busy, labels, to_seconds(span.tiles->busy));
  }
}

}  // namespace aieutil::host_spans
