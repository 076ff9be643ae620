
#include "base/json.hpp"
#include "render/reports/trace.hpp"
// The trace report for programs: JSON, CSV and Prometheus.

namespace aieutil::trace {
namespace {

void set_unit(Json& json, const std::optional<Unit>& unit) {
  json["column"] = unit ? Json(unit->tile.column) : Json();
  json["row"] = unit ? Json(unit->tile.row) : Json();
  json["module"] = unit ? Json(unit->module) : Json();
}

void set_position(Json& json, const std::optional<Position>& position) {
  json["buffer"] = position ? Json(position->buffer) : Json();
  json["offset"] = position ? Json(position->offset) : Json();
}

Json with_durations(Json json, const Durations& lengths) {
  const auto measured = [&](Cycles figure) { return lengths.count == 0 ? Json() : Json(figure); };
  json.update({{"count", lengths.count},
               {"min", measured(lengths.min)},
               {"median", measured(lengths.median)},
               {"p99", measured(lengths.p99)},
               {"max", measured(lengths.max)},
               {"total", lengths.total},
               {"error_percent", lengths.error_percent}});
  return json;
}

Json finding_json(const Finding& finding) {
  Json json =
      Json::object({{"kind", name_of(finding.kind)}, {"message", finding.message}, {"loss", finding.is_loss()}});
  set_unit(json, finding.unit);
  set_position(json, finding.position);
  return json;
}

Json event_json(const StreamReport& stream, const EventFigures& event) {
  Json json =
      Json::object({{"slot", event.slot}, {"name", event.name}, {"source", event.source}, {"label", event.label}});
  if (stream.mode == TraceMode::event_pc) {
    json["samples"] = event.samples;
    json["first_pc"] = event.first_pc;
    json["last_pc"] = event.last_pc;
    return json;
  }
  json["intervals"] = event.intervals;
  json["cycles_high"] = event.cycles_high.value;
  json["percent"] = stream.percent_high(event);
  json["first_begin"] = event.first_begin;
  json["last_end"] = event.last_end;
  return json;
}

Json regions_json(const Regions& regions) {
  Json json = with_durations(Json::object(), regions.durations);
  json["unpaired_begins"] = regions.unpaired_begins;
  json["unpaired_ends"] = regions.unpaired_ends;
  return json;
}

Json group_json(const RegionGroup& group) {
  Json json = with_durations({{"name", text_or_null(group.name)}}, group.durations);
  json["mean"] = group.durations.mean();
  json["vector_percent"] = group.vector_percent;
  json["macs_per_cycle"] = group.macs_per_cycle;
  json["peak_percent"] = group.peak_percent;
  return json;
}

Json function_json(const FunctionTimes& function) {
  Json json = Json::object({{"call_pc", function.site ? Json(function.site->call.value) : Json()},
                            {"return_pc", function.site ? Json(function.site->exit.value) : Json()}});
  return with_durations(std::move(json), function.durations);
}

Json execution_json(const ExecutionSummary& execution) {
  const auto step_json = [](ExecutionStep step) {
    return step.kind == ExecutionStep::Kind::jump ? Json(step.value) : Json(to_string(step));
  };
  return Json::object({{"start_pc", execution.start_pc},
                       {"jumps", execution.jumps},
                       {"branches_taken", execution.branches_taken},
                       {"branches_not_taken", execution.branches_not_taken},
                       {"loops", execution.loops},
                       {"sequence", json_list(execution.steps, step_json)},
                       {"sequence_is_whole", execution.steps.size() == execution.step_count()}});
}

Json code_json(const StreamCode& code) {
  const auto place_json = [](const auto& named) {
    Json json = Json::object({{"pc", named.first}});
    json.update(to_json(named.second));
    return json;
  };
  const auto samples_json = [&](const FunctionSamples& part) {
    return Json::object(
        {{"function", text_or_null(part.function)}, {"samples", part.samples}, {"percent", code.percent(part)}});
  };
  const auto calls_json = [](const FunctionCalls& calls) {
    return with_durations({{"function", calls.function}}, calls.durations);
  };
  return Json::object({{"source", code.source},
                       {"places", json_list(code.places, place_json)},
                       {"profile", json_list(code.profile, samples_json)},
                       {"calls", json_list(code.calls, calls_json)}});
}

Json stream_json(const StreamReport& stream) {
  const StreamHealth& health = stream.health;
  const auto hot_json = [](const HotPc& hot) { return Json::object({{"pc", hot.pc.value}, {"samples", hot.samples}}); };
  Json json = Json::object();
  set_unit(json, stream.unit);
  json["name"] = text_or_null(stream.name);
  json["design"] = text_or_null(stream.design);
  json["mode"] = name_of(stream.mode);
  json["metric_set"] = stream.setup.metric_set;
  json["complete"] = stream.complete;
  set_position(json, health.first_packet);
  json["packets"] = health.packets;
  json["runs"] = health.runs;
  json["overruns"] = health.overruns;
  json["lost_cycles"] = stream.lost_cycles();
  json["undecoded_words"] = health.undecoded_words;
  json["start_timer"] = health.first_timer;
  json["cycles"] = stream.cycles;
  json["run_cycles"] = stream.cycles ? Json((*stream.cycles + stream.lost_in_range).value) : Json();
  json["events"] = json_list(stream.events, [&](const EventFigures& event) { return event_json(stream, event); });
  json["regions"] = stream.regions ? regions_json(*stream.regions) : Json();
  json["region_groups"] = json_list(stream.region_groups, group_json);
  json["functions"] = json_list(stream.functions, function_json);
  json["hottest_pcs"] = json_list(stream.hottest_pcs, hot_json);
  json["distinct_pcs"] = stream.mode == TraceMode::event_time ? Json() : Json(stream.distinct_pcs);
  json["execution"] = stream.execution ? execution_json(*stream.execution) : Json();
  if (stream.code) json["code"] = code_json(*stream.code);
  return json;
}

Json range_json(const CycleRange& range) {
  return Json::object(
      {{"begin", range.begin.value}, {"end", range.end == CycleRange{}.end ? Json() : Json(range.end)}});
}

std::optional<double> sample_of(std::optional<Cycles> cycles) {
  return cycles ? std::optional(static_cast<double>(cycles->value)) : std::nullopt;
}

void add_stream_metrics(const StreamReport& stream, MetricsWriter& metrics) {
  std::vector<MetricLabel> unit{{"column", std::to_string(stream.unit.tile.column.value)},
                                {"row", std::to_string(stream.unit.tile.row.value)},
                                {"module", std::string(name_of(stream.unit.module))},
                                {"name", stream.name}};
  if (!stream.design.empty()) unit.push_back({"design", stream.design});
  metrics.add({.name = "trace_cycles", .help = "Cycles that the unit's trace covers."}, unit, sample_of(stream.cycles));
  metrics.add({.name = "trace_overruns", .help = "Times that the unit dropped events."}, unit,
              static_cast<double>(stream.health.overruns));
  metrics.add({.name = "trace_lost_cycles", .help = "Cycles lost to overruns."}, unit, sample_of(stream.lost_cycles()));
  for (const EventFigures& event : stream.events) {
    std::vector<MetricLabel> labels = unit;
    labels.insert(labels.end(), {{"slot", std::to_string(event.slot)}, {"event", event.name}});
    if (stream.mode == TraceMode::event_pc) {
      metrics.add({.name = "trace_event_samples", .help = "PC samples of the event."}, labels,
                  static_cast<double>(event.samples));
      continue;
    }
    metrics.add({.name = "trace_event_intervals", .help = "Stretches in which the event was high."}, labels,
                static_cast<double>(event.intervals));
    metrics.add({.name = "trace_event_high_cycles", .help = "Cycles in which the event was high."}, labels,
                sample_of(event.cycles_high));
  }
  if (!stream.regions || stream.regions->durations.count == 0) return;
  metrics.add({.name = "trace_regions", .help = "Pairs of event0 and event1."}, unit,
              static_cast<double>(stream.regions->durations.count));
  metrics.add({.name = "trace_region_median_cycles", .help = "Median cycles from event0 to event1."}, unit,
              sample_of(stream.regions->durations.median));
}

}  // namespace

Json report_json(const TraceReport& report) {
  const auto buffer_json = [](const BufferReport& buffer) {
    return Json::object({{"bytes", buffer.bytes}, {"packets", buffer.packets}});
  };
  Json json = Json::object({{"clock_mhz", report.clock ? Json(report.clock->rate.value) : Json()},
                            {"clock_source", report.clock ? Json(report.clock->source) : Json()},
                            {"complete", report.complete}});
  std::vector<std::string> notes(report.notes.begin(), report.notes.end());
  notes.insert(notes.end(), report.peak_notes.begin(), report.peak_notes.end());
  json["findings"] = json_list(report.findings, finding_json);
  json["notes"] = std::move(notes);
  json["slot_source"] = report.slot_source;
  json["column_shift"] = report.column_shift;
  json["cycle_range"] = report.range ? range_json(*report.range) : Json();
  json["buffers"] = json_list(report.buffers, buffer_json);
  json["streams"] = json_list(report.streams, stream_json);
  return json;
}

void write_csv(const TraceReport& report, CsvWriter& csv) {
  csv.row({"column", "row", "module", "name", "mode", "complete", "cycles", "lost_cycles", "slot", "event", "label",
           "intervals", "cycles_high", "percent", "first_begin", "last_end", "samples", "design"});
  for (const StreamReport& stream : report.streams) {
    const auto add_row = [&](const Json& event) {
      const auto cell = [&](const char* key) { return event.contains(key) ? event[key] : Json(); };
      csv.row({stream.unit.tile.column.value, stream.unit.tile.row.value, name_of(stream.unit.module), stream.name,
               name_of(stream.mode), stream.complete, stream.cycles, stream.lost_cycles(), cell("slot"), cell("name"),
               cell("label"), cell("intervals"), cell("cycles_high"), cell("percent"), cell("first_begin"),
               cell("last_end"), cell("samples"), stream.design});
    };
    for (const EventFigures& event : stream.events) add_row(event_json(stream, event));
    if (stream.events.empty()) add_row(Json::object());
  }
}

void add_metrics(const TraceReport& report, MetricsWriter& metrics) {
  metrics.add({.name = "trace_complete", .help = "1 if nothing of the trace was lost."}, {}, report.complete ? 1 : 0);
  for (const std::string_view name : enum_names(FindingKind{})) {
    const FindingKind kind = *enum_from_name<FindingKind>(name);
    if (!is_of_event_trace(kind)) continue;
    const auto count = std::ranges::count(report.findings, kind, &Finding::kind);
    metrics.add({.name = "trace_findings", .help = "Findings about the trace's health."}, {{"kind", std::string(name)}},
                static_cast<double>(count));
  }
  for (const StreamReport& stream : report.streams) add_stream_metrics(stream, metrics);
}

}  // namespace aieutil::trace
