#include "render/reports/partitions.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"

namespace aieutil::status {
namespace {

using boards::HardwareContext;

std::optional<std::string> status_of(const HardwareContext& context) {
  if (!context.is_active) return std::nullopt;
  return *context.is_active ? "Active" : "Idle";
}

std::optional<std::string> priority_of(const HardwareContext& context) {
  if (!context.priority) return std::nullopt;
  switch (*context.priority) {
    case 0x100: return "Realtime";
    case 0x180: return "High";
    case 0x200: return "Normal";
    case 0x280: return "Low";
    default: return std::to_string(*context.priority);
  }
}

std::optional<std::string> heap_of(const HardwareContext& context) {
  return context.heap_bytes ? std::optional(format_bytes(*context.heap_bytes)) : std::nullopt;
}

TextTable context_table(const std::vector<HardwareContext>& contexts) {
  TextTable table{.columns = {{"PID", Align::right},
                              {"Process"},
                              {"Ctx ID", Align::right},
                              {"Status"},
                              {"Submissions", Align::right},
                              {"Completions", Align::right},
                              {"Busy", Align::right},
                              {"Heap", Align::right},
                              {"Priority"}}};
  for (const HardwareContext& context : contexts) {
    table.rows.push_back({std::to_string(context.pid), context.process_name.value_or(""), std::to_string(context.id),
                          status_of(context).value_or(""), format_count(context.submissions),
                          format_count(context.completions),
                          context.busy ? fmt::format("{:.3f} s", to_seconds(*context.busy)) : "-",
                          heap_of(context).value_or(""), priority_of(context).value_or("")});
  }
  return table;
}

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
  std::size_t index = 0;
  for (const PartitionsReport::Row& row : report.partitions) {
    partitions.push_back(Json::object({{"start_col", row.columns.first.value},
                                       {"num_cols", row.columns.width},
                                       {"partition_index", index++},
                                       {"hw_contexts", json_list(row.contexts, json_of)}}));
  }
  return Json::object({{"description", "AIE Partition Information"}, {"partitions", std::move(partitions)}});
}

}  // namespace

void print(const PartitionsReport& report, Page& page) {
  page.heading("AIE Partitions");
  if (report.partitions.empty()) page.line("No hardware contexts running on device");
  std::size_t index = 0;
  for (const PartitionsReport::Row& row : report.partitions) {
    std::vector<std::string> columns;
    while (columns.size() < row.columns.width)
      columns.push_back(std::to_string(row.columns.first.value + columns.size()));
    page.line(fmt::format("Partition Index   : {}", index++));
    page.line(fmt::format("  Columns: [{}]", join(columns, ", ")));
    if (!row.contexts.empty()) page.table(context_table(row.contexts));
    page.blank();
  }
  if (!report.is_npu) return;
  std::vector<std::string> loads;
  loads.reserve(report.column_loads.size());
  for (const std::uint32_t load : report.column_loads) loads.push_back(fmt::format("{}: {}%", loads.size(), load));
  page.field("Load by column", loads.empty() ? "not given by this driver" : join(loads, ", "));
  if (report.partitions.empty()) return;
  page.paragraph(
      "Busy is for how long the process has had a job outstanding, in any of its contexts; it is '-' where the driver "
      "does not say, or the process is another user's.");
}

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
