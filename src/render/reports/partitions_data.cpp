#include "render/reports/partitions.hpp"

#include "base/json.hpp"

namespace aieutil::status {
namespace {

using boards::HardwareContext;

Json context_json(const HardwareContext& context) {
  return Json::object({{"pid", context.pid},
                       {"process_name", context.process_name},
                       {"context_id", context.id},
                       {"status", status_of(context)},
                       {"command_submissions", context.submissions},
                       {"command_completions", context.completions},
                       {"gops", context.gops},
                       {"fps", context.fps},
                       {"latency", context.latency},
                       {"priority", priority_of(context)}});
}

Json our_context_json(const HardwareContext& context) {
  Json json = context_json(context);
  json["process_heap_bytes"] = context.heap_bytes;
  json["process_busy_ns"] = to_json(context.busy);
  return json;
}

// xrt-smi writes "N/A" for what it was not given. Some of what it prints as 0 no driver has ever counted.
Json xbutil_context_json(const HardwareContext& context) {
  Json json = context_json(context);
  for (const char* key : {"instr_bo_mem", "migrations", "preemption_frame_event", "preemption_layer_event", "errors",
                          "suspensions", "npu_memory_usage", "egops"})
    json[key] = nullptr;
  for (Json& value : json) {
    if (value.is_null()) value = "N/A";
  }
  return json;
}

Json partitions_json(const PartitionsReport& report, Json (*json_of)(const HardwareContext&)) {
  Json partitions = Json::array();
  for (const PartitionsReport::Row& row : report.partitions) {
    partitions.push_back(Json::object({{"start_col", row.columns.first.value},
                                       {"num_cols", row.columns.width},
                                       {"partition_index", partitions.size()},
                                       {"hw_contexts", json_list(row.contexts, json_of)}}));
  }
  return Json::object({{"description", "AIE Partition Information"}, {"partitions", std::move(partitions)}});
}

}  // namespace

Json report_json(const PartitionsReport& report) {
  Json json = partitions_json(report, our_context_json);
  json["column_load_percent"] = report.column_loads.empty() ? Json() : to_json(report.column_loads);
  return json;
}

Json xbutil_json(const PartitionsReport& report) {
  Json json = partitions_json(report, xbutil_context_json);
  json["total_npu_memory_usage"] = "N/A";
  return json;
}

}  // namespace aieutil::status
