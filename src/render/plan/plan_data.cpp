#include "base/json.hpp"
#include "render/plan/plan.hpp"

namespace aieutil::plan {
namespace {

Json whole_microseconds(Nanoseconds time) { return time.value / microseconds(1).value; }

/// Only what applies to the event is there, since a full array has thousands.
Json event_json(const PlannedEvent& event, Module unit, Generation generation) {
  const EventTable& table = events_of(generation, event.source);
  Json json = Json::object({{"name", table.name_of(event.id)}, {"id", event.id.value}});
  if (event.source != unit) json["module"] = name_of(event.source);
  if (event.port) json["port"] = to_string(*event.port);
  if (event.channel) json["channel"] = to_string(*event.channel);
  if (event.group_members) json["group_members"] = *event.group_members;
  if (event.edge) json[event.edge->rising ? "rise_of" : "fall_of"] = table.name_of(event.edge->event);
  if (event.label) json["label"] = *event.label;
  return json;
}

Json entries_json(std::span<const PlanEntry> entries, Purpose purpose, Generation generation) {
  return json_list(entries, [&](const PlanEntry& entry) {
    Json json = to_json(entry.unit);
    json["name"] = text_or_null(entry.name);
    json["metric_set"] = entry.metric_set;
    json["direction"] = to_json(entry.direction);
    json["channels"] = to_json(entry.channels);
    json["events"] =
        json_list(entry.events, [&](const auto& event) { return event_json(event, entry.unit.module, generation); });
    if (purpose == Purpose::trace) json["mode"] = name_of(entry.mode);
    if (entry.bytes) json["bytes"] = *entry.bytes;
    json["file"] = entry.origin.file;
    json["line"] = entry.origin.line == 0 ? Json() : Json(entry.origin.line);
    return json;
  });
}

Json profile_options_json(const ProfilePlan& profile) {
  Json watches = Json::array();
  for (const MemoryWatch& watch : profile.watches) {
    watches.push_back(to_json(watch.unit));
    watches.back().update({{"watchpoints", to_json(watch.watchpoints)}, {"locks", to_json(watch.locks)}});
  }
  return Json::object({{"interval_us", whole_microseconds(profile.interval)},
                       {"start_iteration", profile.start_iteration},
                       {"latencies", to_json(profile.latencies)},
                       {"watches", std::move(watches)}});
}

Json trace_options_json(const TracePlan& trace, Generation generation) {
  return Json::object(
      {{"start_type", name_of(trace.start)},
       {"start_delay_cycles", trace.start_delay.value},
       {"start_iteration", trace.start == TraceStart::iteration ? Json(trace.start_iteration) : Json()},
       {"stop_on_event1", trace.stop_on_event1},
       {"buffer_bytes", trace.buffer_bytes},
       {"periodic_offload", trace.periodic_offload},
       {"offload_interval_us", whole_microseconds(trace.offload_interval)},
       {"reuse_buffer", trace.reuse_buffer},
       {"keep_alive", traits_of(generation).needs_keep_alive ? Json(name_of(trace.keep_alive)) : Json()}});
}

}  // namespace
}  // namespace aieutil::plan

namespace aieutil {

Json plan_json(const Plan& plan, Generation generation) {
  Json json = Json::object();
  json["profile"] =
      plan.profile ? plan::entries_json(plan.profile->entries, Purpose::profile, generation) : Json::array();
  json["trace"] = plan.trace ? plan::entries_json(plan.trace->entries, Purpose::trace, generation) : Json::array();
  json["profile_options"] = plan.profile ? plan::profile_options_json(*plan.profile) : Json();
  json["trace_options"] = plan.trace ? plan::trace_options_json(*plan.trace, generation) : Json();
  return json;
}

}  // namespace aieutil
