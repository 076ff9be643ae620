#include <array>

#include "base/json.hpp"
#include "render/reports/timestamps.hpp"

namespace aieutil::timestamps {
namespace {

struct SpreadFigure {
  std::string_view name;
  std::uint64_t Spread::*value;
};
constexpr auto spread_figures = std::to_array<SpreadFigure>(
    {{"min", &Spread::min}, {"median", &Spread::median}, {"p99", &Spread::p99}, {"max", &Spread::max}});

Json time_json(const TimestampReport& report, Cycles cycles) {
  return report.clock ? Json(to_time(cycles, report.clock->rate).value) : Json();
}

Json time_since_first(const TimestampReport& report, const Stamp& stamp) {
  return time_json(report, stamp.cycle - report.records.front().stamp.cycle);
}

/// An object that starts with the core, the id and its name.
Json object_by_id(const TimestampReport& report, std::size_t core, std::uint32_t id, const Json& more) {
  Json json = Json::object(
      {{"core", report.cores[core].name}, {"id", id}, {"name", report.names.find(report.cores[core].vendor, id)}});
  json.update(more);
  return json;
}

Json core_json(const CoreSummary& core) {
  return Json::object({{"core", core.name},
                       {"vendor", name_of(core.vendor)},
                       {"tile", to_json(core.tile)},
                       {"kernel", text_or_null(core.kernel)},
                       {"stamps", core.stamps},
                       {"overflowed", core.overflowed},
                       {"dropped", core.dropped}});
}

Json span_json(const TimestampReport& report, const SpanSummary& span) {
  Json json = object_by_id(report, span.core, span.id,
                           {{"end_id", span.end_id},
                            {"end_name", report.names.find(report.cores[span.core].vendor, span.end_id)},
                            {"count", span.count}});
  for (const SpreadFigure& figure : spread_figures) json[std::string(figure.name)] = span.cycles.*figure.value;
  for (const SpreadFigure& figure : spread_figures) {
    json[std::string(figure.name) + "_ns"] = time_json(report, Cycles{span.cycles.*figure.value});
  }
  return json;
}

Json unpaired_json(const TimestampReport& report, const UnpairedStamps& row) {
  return object_by_id(report, row.core, row.id, {{"count", row.count}, {"last_cycle", row.last.value}});
}

Json record_json(const TimestampReport& report, const StampRecord& record) {
  const Stamp& stamp = record.stamp;
  Json json = object_by_id(report, record.core, stamp.id,
                           {{"cycle", stamp.cycle.value},
                            {"pc", stamp.pc},
                            {"entry", stamp.entry},
                            {"time_ns", time_since_first(report, stamp)}});
  if (const CodePlace* place = report.cores[record.core].place_of(stamp)) json["place"] = to_json(*place);
  return json;
}

}  // namespace

Json report_json(const TimestampReport& report) {
  return Json::object(
      {{"clock_mhz", report.clock ? Json(report.clock->rate.value) : Json()},
       {"complete", !has_findings(report)},
       {"dropped", report.dropped},
       {"findings", to_json(report.findings)},
       {"cores", long_list(report.cores, core_json)},
       {"spans", long_list(report.spans, [&](const SpanSummary& row) { return span_json(report, row); })},
       {"unpaired", long_list(report.unpaired, [&](const UnpairedStamps& row) { return unpaired_json(report, row); })},
       {"records", long_list(report.records, [&](const StampRecord& row) { return record_json(report, row); })}});
}

void write_csv(const TimestampReport& report, CsvWriter& csv) {
  csv.row({"core", "id", "name", "cycle", "pc", "time_ns"});
  for (const auto& [index, stamp] : report.records) {
    const CoreSummary& core = report.cores[index];
    csv.row({core.name, stamp.id, report.names.find(core.vendor, stamp.id), stamp.cycle.value, stamp.pc,
             time_since_first(report, stamp)});
  }
}

void add_metrics(const TimestampReport& report, MetricsWriter& metrics) {
  using Type = MetricFamily::Type;
  constexpr MetricFamily stamps{"timestamps_total", Type::counter, "Kernel timestamps recorded."};
  constexpr MetricFamily dropped{"timestamps_dropped_total", Type::counter, "Kernel timestamps that found no room."};
  constexpr MetricFamily count{"timestamp_spans_total", Type::counter, "Spans between two stamps."};
  constexpr MetricFamily length{"timestamp_span_cycles", Type::gauge, "Length of the spans between two stamps."};
  const auto label_of = [](const CoreSummary& core) {
    return MetricLabel{"core", core.name.value_or(std::string(name_of(core.vendor)))};
  };
  for (const CoreSummary& core : report.cores) {
    metrics.add(stamps, {label_of(core)}, static_cast<double>(core.stamps));
    if (core.dropped) metrics.add(dropped, {label_of(core)}, static_cast<double>(*core.dropped));
  }
  for (const SpanSummary& span : report.spans) {
    const CoreSummary& core = report.cores[span.core];
    std::vector<MetricLabel> labels{
        label_of(core),
        {"id", std::to_string(span.id)},
        {"end_id", span.end_id == span.id ? "" : std::to_string(span.end_id)},
        {"name", span_name(report.names, core.vendor, {span.id, span.end_id}).value_or("")}};
    metrics.add(count, labels, static_cast<double>(span.count));
    labels.push_back({.name = "statistic"});
    for (const SpreadFigure& figure : spread_figures) {
      labels.back().value = figure.name;
      metrics.add(length, labels, static_cast<double>(span.cycles.*figure.value));
    }
  }
}

}  // namespace aieutil::timestamps
