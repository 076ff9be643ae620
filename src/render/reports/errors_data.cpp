// The error report for programs: JSON, CSV and metrics.
#include <fmt/core.h>

#include <map>

#include "base/json.hpp"
#include "render/reports/errors.hpp"

namespace aieutil::errors {
namespace {

/// As xbutil gives it: the driver's own number. An error that the log dated has nanoseconds.
std::optional<std::string> epoch_of(const ErrorRecord& error) {
  if (error.raw_time.value_or(0) != 0) return std::to_string(*error.raw_time);
  return error.wall_time ? std::optional(std::to_string(error.wall_time->value)) : std::nullopt;
}

std::optional<std::string> date_of(const ErrorRecord& error) {
  return error.wall_time ? std::optional(format_utc(*error.wall_time)) : std::nullopt;
}

Json seconds_json(std::optional<Nanoseconds> time) { return time ? Json(to_seconds(*time)) : Json(); }

/// The keys that xbutil has, in its order.
Json xbutil_entry(const ErrorRow& row, Json time) {
  Json entry = Json::object();
  entry["time"] = std::move(time);
  if (row.record.pid) entry["pid"] = std::to_string(*row.record.pid);
  entry["class"] = class_name(row.code);
  entry["module"] = module_name(row.code);
  entry["severity"] = severity_name(row.code);
  entry["driver"] = driver_name(row.code);
  entry["error_code"] =
      Json::object({{"error_id", std::to_string(row.code.number)}, {"error_msg", number_name(row.code)}});
  return entry;
}

Json full_entry(const ErrorRow& row) {
  const ErrorRecord& error = row.record;
  Json entry = xbutil_entry(row, Json::object({{"epoch", epoch_of(error)},
                                               {"timestamp", date_of(error)},
                                               {"unix_s", seconds_json(error.wall_time)},
                                               {"uptime_s", seconds_json(error.uptime)},
                                               {"local", error.local_time},
                                               {"later_boots", error.later_boots.value_or(0)}}));
  const bool has_event = error.event || error.event_name;
  entry["tile"] = to_json(error.tile);
  entry["tile_module"] = to_json(error.module);
  entry["event"] = has_event ? Json::object({{"id", to_json(error.event)}, {"name", error.event_name}}) : Json();
  entry["name"] = text_or_null(row.name);
  entry["message"] = error.message;
  entry["count"] = error.count.value_or(1);
  entry["burst_s"] = seconds_json(error.burst_length);
  entry["timeout"] = to_json(error.timeout);
  entry["raw_code"] = error.code ? Json(fmt::format("{:#018x}", *error.code)) : Json();
  entry["likely_cause"] = text_or_null(likely_cause(row));
  entry["source"] = error.source;
  entry["other_sources"] = to_json(row.other_sources);
  return entry;
}

}  // namespace

Json report_json(const ErrorReport& report) { return long_list(report.rows, full_entry); }

Json halted_json(const ErrorReport& report) {
  return json_list(report.halted, [](const HaltedCore& core) {
    return Json::object({{"column", core.tile.column}, {"row", core.tile.row}, {"position", to_json(core.position)}});
  });
}

Json sources_json(const ErrorReport& report) { return to_json(report.sources); }

Json xbutil_json(const ErrorReport& report) {
  // xbutil takes a driver's record without a time for an empty slot.
  constexpr auto is_shown = [](const ErrorRow& row) { return row.record.raw_time != 0U || row.record.tile; };
  if (std::ranges::none_of(report.rows, is_shown)) return Json::array();
  return long_list(report.rows, [is_shown](const ErrorRow& row) {
    if (!is_shown(row)) return Json();
    return xbutil_entry(row, Json::object({{"epoch", epoch_of(row.record).value_or("")},
                                           {"timestamp", date_of(row.record).value_or("")}}));
  });
}

void write_csv(const ErrorReport& report, CsvWriter& csv) {
  csv.row({"timestamp", "unix_ns", "uptime_s", "class", "module", "driver", "severity", "error_code", "column", "row",
           "event_id", "event", "name", "count", "source", "message", "context", "operation_index", "pc"});
  for (const ErrorRow& row : report.rows) {
    const ErrorRecord& error = row.record;
    const TimeoutState timeout = error.timeout.value_or(TimeoutState{});
    csv.row({error.wall_time ? date_of(error) : error.local_time, to_json(error.wall_time), seconds_json(error.uptime),
             class_name(row.code), module_name(row.code), driver_name(row.code), severity_name(row.code),
             number_name(row.code), error.tile ? to_json(error.tile->column) : Json(),
             error.tile ? to_json(error.tile->row) : Json(), to_json(error.event), error.event_name, row.name,
             error.count.value_or(1), error.source, error.message, timeout.context, timeout.operation_index,
             timeout.pc});
  }
}

void add_metrics(const ErrorReport& report, MetricsWriter& metrics) {
  // Gauges, because the drivers forget errors when a design is unloaded.
  constexpr MetricFamily all{.name = "errors", .help = "Asynchronous errors on record"};
  constexpr MetricFamily by_kind{.name = "errors_by_kind", .help = "Asynchronous errors on record, by tile and kind"};
  constexpr MetricFamily readable{.name = "error_source_complete",
                                  .help = "1 if a source of errors was read and has lost nothing"};
  std::map<std::array<std::string, 4>, double> counts;
  double total = 0;
  for (const ErrorRow& row : report.rows) {
    const ErrorRecord& error = row.record;
    const auto count = static_cast<double>(error.count.value_or(1));
    counts[{error.tile ? std::to_string(error.tile->column.value) : "",
            error.tile ? std::to_string(error.tile->row.value) : "", number_name(row.code),
            error.event_name.value_or("")}] += count;
    total += count;
  }
  metrics.add(all, {}, total);
  for (const auto& [kind, count] : counts) {
    metrics.add(by_kind, {{"column", kind[0]}, {"row", kind[1]}, {"error", kind[2]}, {"event", kind[3]}}, count);
  }
  std::map<std::string, bool> complete;
  for (const ErrorSource& source : report.sources) complete[source.name] = !source.problem && !source.loss;
  for (const auto& [name, is_complete] : complete) metrics.add(readable, {{"source", name}}, is_complete ? 1 : 0);
}

}  // namespace aieutil::errors
