#include "base/json_mapping.hpp"
#include "render/plan/plan.hpp"

namespace aieutil::plan {
namespace {

Json whole_microseconds(Nanoseconds time) { return time.value / microseconds(1).value; }

/// Only what applies to the event is there, since a full array has thousands.
Json event_json(const PlannedEvent& event, Module unit, Generation generation) {
  const EventTable& table = events_of(generation, event.source);
  Json json = Json::object({{"name", table.name_of(event.id)}, {"id", event.id.value}});
  if (event.source != unit) json.set("module", name_of(event.source));
  if (event.port) json.set("port", to_string(*event.port));
  if (event.channel) json.set("channel", to_string(*event.channel));
  if (event.group_members) json.set("group_members", *event.group_members);
  if (event.edge) json.set(event.edge->rising ? "rise_of" : "fall_of", table.name_of(event.edge->event));
  if (event.label) json.set("label", *event.label);
  return json;
}

Json entries_json(std::span<const PlanEntry> entries, Purpose purpose, Generation generation) {
  Json list = Json::array();
  for (const PlanEntry& entry : entries) {
    Json events = Json::array();
    for (const PlannedEvent& event : entry.events) events.push(event_json(event, entry.unit.module, generation));
    Json json = to_json(entry.unit);
    json.set("name", entry.name.empty() ? Json() : Json(entry.name));
    json.set("metric_set", entry.metric_set);
    json.set("direction", to_json(entry.direction));
    json.set("channels", to_json(entry.channels));
    json.set("events", std::move(events));
    if (purpose == Purpose::trace) json.set("mode", name_of(entry.mode));
    if (entry.bytes) json.set("bytes", *entry.bytes);
    json.set("file", entry.origin.file);
    json.set("line", entry.origin.line == 0 ? Json() : Json(entry.origin.line));
    list.push(std::move(json));
  }
  return list;
}

Json profile_options_json(const ProfilePlan& profile) {
  Json watches = Json::array();
  for (const MemoryWatch& watch : profile.watches) {
    watches.push(to_json(watch.unit).set("watchpoints", to_json(watch.watchpoints)).set("locks", to_json(watch.locks)));
  }
  return Json::object({{"interval_us", whole_microseconds(profile.interval)},
                       {"start_iteration", profile.start_iteration},
                       {"latencies", to_json(profile.latencies)},
                       {"watches", std::move(watches)}});
}

Json trace_options_json(const TracePlan& trace, Generation generation) {
  return Json::object({{"start_type", name_of(trace.start)},
                       {"start_delay_cycles", trace.start_delay.value},
                       {"start_iteration", trace.start == TraceStart::iteration ? Json(trace.start_iteration) : Json()},
                       {"stop_on_event1", trace.stop_on_event1},
                       {"buffer_bytes", trace.buffer_bytes},
                       {"periodic_offload", trace.periodic_offload},
                       {"offload_interval_us", whole_microseconds(trace.offload_interval)},
                       {"reuse_buffer", trace.reuse_buffer},
                       {"keep_alive", generation == Generation::aie ? Json(name_of(trace.keep_alive)) : Json()}});
}

}  // namespace
}  // namespace aieutil::plan

namespace aieutil {

Json plan_json(const Plan& plan, Generation generation) {
  Json json = Json::object();
  json.set("profile",
           plan.profile ? plan::entries_json(plan.profile->entries, Purpose::profile, generation) : Json::array());
  json.set("trace", plan.trace ? plan::entries_json(plan.trace->entries, Purpose::trace, generation) : Json::array());
  json.set("profile_options", plan.profile ? plan::profile_options_json(*plan.profile) : Json());
  json.set("trace_options", plan.trace ? plan::trace_options_json(*plan.trace, generation) : Json());
  return json;
}

}  // namespace aieutil
