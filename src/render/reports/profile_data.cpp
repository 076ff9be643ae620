// The profile report as JSON, CSV and Prometheus metrics.
#include <algorithm>
#include <cmath>

#include "base/json.hpp"
#include "base/lists.hpp"
#include "render/reports/profile.hpp"

namespace aieutil::profile {
namespace {

/// A figure that Prometheus gets. It can calculate the others from these.
struct Gauge {
  Metric metric;
  std::string_view name;
  std::string_view help;
  /// From the report's unit to Prometheus's.
  double scale = 1;
};

constexpr auto gauges = std::to_array<Gauge>({
    {Metric::bytes, "profile_transferred_bytes", "Bytes through a port in the window."},
    {Metric::packets, "profile_packets", "Packets through a port in the window."},
    {Metric::throughput_mb_s, "profile_throughput_bytes_per_second", "Mean throughput of a port.", 1e6},
    {Metric::run_throughput_mb_s, "profile_run_throughput_bytes_per_second",
     "Throughput of a port while the graph ran.", 1e6},
    {Metric::peak_mb_s, "profile_peak_bytes_per_second", "Throughput of a port that runs in every cycle.", 1e6},
    {Metric::transfer_percent, "profile_transfer_ratio", "Part of the window in which a port moved data.", 0.01},
    {Metric::stalled_percent, "profile_stalled_ratio", "Part of the window in which a port or core was stalled.", 0.01},
    {Metric::idle_percent, "profile_idle_ratio", "Part of the window in which a port had no data.", 0.01},
    {Metric::active_percent, "profile_active_ratio", "Part of the window in which a core was enabled.", 0.01},
    {Metric::utilization_percent, "profile_utilization_ratio", "Part of the window in which a core ran unstalled.",
     0.01},
    {Metric::transfer_cycles, "profile_transfer_cycles", "Cycles from the first word of a byte count to its last."},
    {Metric::latency_cycles, "profile_latency_cycles", "Cycles from a word at one port to that word at another."},
    {Metric::latency_ns, "profile_latency_seconds", "Time from a word at one port to that word at another.", 1e-9},
});

constexpr std::array whole_metrics{Metric::bytes,           Metric::bytes_requested, Metric::packets,
                                   Metric::transfer_cycles, Metric::arrival_cycles,  Metric::latency_cycles};

constexpr MetricFamily clock_family{.name = "profile_clock_hertz", .help = "Clock of the array."};
constexpr MetricFamily window_family{.name = "profile_window_seconds", .help = "Length of the window."};
constexpr MetricFamily cycles_family{.name = "profile_window_cycles", .help = "Length of the window on a tile."};
constexpr MetricFamily events_family{.name = "profile_events",
                                     .help =
                                         "Cycles of the window in which an event was high; an estimate if its "
                                         "coverage is below 1."};
constexpr MetricFamily event_ratio_family{.name = "profile_event_ratio",
                                          .help = "Part of the window in which an event was high."};
constexpr MetricFamily coverage_family{
    .name = "profile_coverage_ratio",
    .help = "Part of the window in which an event was counted; 0 if it has no value."};

Json value_json(const Figure& figure) {
  if (!figure.value || !contains(whole_metrics, figure.metric) || *figure.value >= 0x1p63) return figure.value;
  return static_cast<std::uint64_t>(std::round(*figure.value));
}

Json reason_json(const EventCount& count) { return count.value ? Json() : Json(name_of(count.standing)); }

std::string port_text(const EventCount& count) {
  return count.port ? to_string(*count.port) : count.channel ? to_string(*count.channel) : "";
}

Json count_json(const EventCount& count, const ProfileReport& report) {
  return Json::object({{"event", count.event},
                       {"id", count.id.value},
                       {"source", name_of(count.source)},
                       {"port", text_or_null(port_text(count))},
                       {"label", count.label},
                       {"value", count.value},
                       {"percent", count.percent},
                       {"time_ns", to_json(count.value ? report.time_of(Cycles{*count.value}) : std::nullopt)},
                       {"estimated", count.standing == Standing::estimated},
                       {"coverage", count.coverage},
                       {"at_least", count.at_least},
                       {"reason", reason_json(count)},
                       {"detail", text_or_null(count.detail)}});
}

Json entry_json(const ProfileEntry& entry, const ProfileReport& report) {
  Json metrics = Json::object();
  Json estimated = Json::array();
  for (const Figure& figure : entry.metrics) {
    metrics[std::string(name_of(figure.metric))] = value_json(figure);
    if (figure.estimated) estimated.push_back(name_of(figure.metric));
  }
  Json json = to_json(entry.unit);
  json["name"] = text_or_null(entry.name);
  json["direction"] = to_json(entry.direction);
  json["channel"] = entry.channel;
  json["metric_set"] = text_or_null(entry.metric_set);
  json["cycles"] = to_json(entry.cycles);
  json["timer_reset"] = entry.timer_reset;
  json["counters"] = json_list(entry.counters, [&](const EventCount& count) { return count_json(count, report); });
  json["metrics"] = std::move(metrics);
  json["estimated_metrics"] = std::move(estimated);
  json["peer"] = text_or_null(entry.peer);
  json["detail"] = text_or_null(entry.detail);
  return json;
}

Json sample_json(const Sample& sample, const ProfileEntry& entry) {
  return Json::object({{"time_ns", sample.time.value},
                       {"column", entry.unit.tile.column.value},
                       {"row", entry.unit.tile.row.value},
                       {"module", name_of(entry.unit.module)},
                       {"event", entry.counters[sample.counter].event},
                       {"value", sample.value},
                       {"cycle", sample.cycle.value},
                       {"entry", std::uint64_t{sample.entry}}});
}

Json window_json(const ProfileReport& report) {
  const bool possibly_wrapped = std::ranges::any_of(report.tiles, [](const ProfileEntry& entry) {
    return contains(entry.counters, Standing::possibly_wrapped, &EventCount::standing);
  });
  return Json::object({{"kind", name_of(report.window.kind)},
                       {"cycles", to_json(report.window.cycles)},
                       {"duration_ns", to_json(report.time_of(report.window.cycles))},
                       {"readings", report.window.polls},
                       {"complete", report.window.complete},
                       {"possibly_wrapped", possibly_wrapped}});
}

Json run_json(const ProfileReport& report) {
  if (!report.run) return nullptr;
  return Json::object({{"cycles", report.run->cycles.value},
                       {"duration_ns", to_json(report.time_of(report.run->cycles))},
                       {"estimated", report.run->estimated}});
}

/// A CSV row for each of an entry's counts and figures.
void write_totals(const ProfileEntry& entry, const ProfileReport& report, CsvWriter& csv) {
  Json shared = entry_json(entry, report);
  shared.erase("counters");
  const auto write = [&](std::string_view record, const Json& own) {
    Json row = shared;
    row.update(own);
    row["record"] = record;
    row["time_ns"] = report.time_of(entry.cycles);
    csv.row_of(row);
  };
  for (const EventCount& count : entry.counters) write("count", count_json(count, report));
  for (const Figure& figure : entry.metrics) {
    write("metric", Json::object({{"event", figure.metric},
                                  {"value", value_json(figure)},
                                  {"estimated", figure.estimated},
                                  {"reason", figure.value ? Json() : Json(Standing::not_measured)}}));
  }
}

void add_entry_metrics(const ProfileEntry& entry, MetricsWriter& series) {
  std::vector<MetricLabel> labels{{"column", std::to_string(entry.unit.tile.column.value)},
                                  {"row", std::to_string(entry.unit.tile.row.value)},
                                  {"module", std::string(name_of(entry.unit.module))},
                                  {"name", entry.name},
                                  {"direction", entry.direction ? std::string(name_of(*entry.direction)) : ""},
                                  {"channel", entry.channel ? std::to_string(*entry.channel) : ""},
                                  {"peer", entry.peer}};
  if (entry.cycles) series.add(cycles_family, labels, static_cast<double>(entry.cycles->value));
  for (const Figure& figure : entry.metrics) {
    const Gauge* gauge = find_by(gauges, figure.metric, &Gauge::metric);
    if (gauge != nullptr && figure.value)
      series.add({.name = gauge->name, .help = gauge->help}, labels, *figure.value * gauge->scale);
  }
  for (const EventCount& count : entry.counters) {
    std::vector<MetricLabel> own = labels;
    own.push_back({"event", count.event});
    own.push_back({"source", count.source != entry.unit.module ? std::string(name_of(count.source)) : ""});
    own.push_back({"port", port_text(count)});
    if (count.value) series.add(events_family, own, static_cast<double>(*count.value));
    if (count.percent) series.add(event_ratio_family, own, *count.percent * 0.01);
    series.add(coverage_family, own, count.value ? count.coverage : 0);
  }
}

}  // namespace

Json report_json(const ProfileReport& report) {
  const auto tile_of = [&](const ProfileEntry& entry) { return entry_json(entry, report); };
  const auto sample_of = [&report](const Sample& sample) { return sample_json(sample, report.tiles[sample.entry]); };
  return Json::object({{"clock_mhz", report.clock ? Json(report.clock->rate) : Json()},
                       {"window", window_json(report)},
                       {"run", run_json(report)},
                       {"notes", report.notes},
                       {"tiles", json_list(report.tiles, tile_of)},
                       {"samples_taken", report.samples_taken},
                       {"samples_thinned", report.samples.size() < report.samples_taken},
                       {"samples", long_list(report.samples, sample_of)}});
}

void write_csv(const ProfileReport& report, CsvWriter& csv) {
  csv.header({"record", "time_ns", "column", "row", "module", "name", "direction", "channel", "metric_set", "event",
              "port", "value", "cycles", "percent", "estimated", "coverage", "reason"});
  for (const ProfileEntry& entry : report.tiles) write_totals(entry, report, csv);
  // The samples of a single reading would only repeat the counts.
  if (report.window.kind == WindowKind::since_configure || report.window.polls < 2) return;
  for_each_sample(report, [&](const Sample& sample) {
    const ProfileEntry& entry = report.tiles[sample.entry];
    const EventCount& count = entry.counters[sample.counter];
    csv.row({"sample", sample.time.value, entry.unit.tile.column.value, entry.unit.tile.row.value,
             name_of(entry.unit.module), entry.name, to_json(entry.direction), entry.channel, entry.metric_set,
             count.event, port_text(count), sample.value, sample.cycle.value, nullptr, nullptr, nullptr,
             sample.value ? Json() : reason_json(count)});
  });
}

void add_metrics(const ProfileReport& report, MetricsWriter& writer) {
  if (report.clock) writer.add(clock_family, {}, report.clock->rate.value * 1e6);
  if (const auto duration = report.time_of(report.window.cycles)) writer.add(window_family, {}, to_seconds(*duration));
  for (const ProfileEntry& entry : report.tiles) add_entry_metrics(entry, writer);
}

}  // namespace aieutil::profile
