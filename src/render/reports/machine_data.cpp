#include "base/json.hpp"
#include "render/reports/machine.hpp"

namespace aieutil::status {
namespace {

Json xbutil_platform(const PlatformReport& report) {
  Json region = Json::object({{"vbnv", report.info.name}, {"name", report.info.name}});
  if (report.info.geometry) region["total_columns"] = std::to_string(report.info.geometry->columns);
  return Json::object({{"static_region", region}});
}

void add_abilities(const boards::Readiness& readiness, Json& object) {
  for (const boards::Ability ability : boards::all_abilities)
    object["abilities"][std::string(name_of(ability))] = readiness.can(ability);
  object["obstacles"] = to_json(readiness.obstacles);
}

/// Adds what is known as xbutil's strings. `unknown` is the value for the rest.
Json xbutil_host(const HostReport& report, const Json& unknown, Json devices) {
  const auto text = [&](const std::optional<std::string>& fact) { return fact ? Json(*fact) : unknown; };
  const boards::MachineFacts& machine = report.machine;
  const Json os =
      Json::object({{"sysname", text(machine.system)},
                    {"release", text(machine.release)},
                    {"version", text(machine.version)},
                    {"machine", text(machine.machine)},
                    {"distribution", text(report.distribution)},
                    {"model", text(report.model)},
                    {"cores", machine.processors ? Json(std::to_string(*machine.processors)) : unknown},
                    {"memory_bytes", report.memory_bytes ? Json(fmt::format("{:#x}", *report.memory_bytes)) : unknown},
                    {"hostname", text(machine.hostname)}});
  const Json drivers = json_list(report.drivers, [&](const HostDriver& driver) {
    return Json::object({{"name", driver.name}, {"version", text(driver.version)}});
  });
  const Json xrt = Json::object({{"version", text(report.xrt_version)}, {"drivers", drivers}});
  return Json::object({{"os", os}, {"xrt", xrt}, {"devices", std::move(devices)}});
}

Json xbutil_host_device(const HostDevice& device) {
  return Json::object({{"bdf", device.info.id},
                       {"vbnv", device.info.name},
                       {"name", device.info.name},
                       {"is_ready", device.readiness.can(boards::Ability::errors) ? "true" : "false"}});
}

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

Json our_host_device(const HostDevice& device) {
  Json json = xbutil_host_device(device);
  json["simulated"] = device.info.simulated;
  json["driver"] = device.readiness.driver;
  add_abilities(device.readiness, json);
  return json;
}

}  // namespace

Json report_json(const PlatformReport& report) {
  const boards::Readiness& readiness = report.readiness;
  Json platform = xbutil_platform(report);
  platform["driver"] = readiness.driver;
  platform["driver_version"] = readiness.driver_version;
  platform["firmware_version"] = readiness.firmware_version;
  platform["geometry"] = to_json(report.info.geometry);
  platform["clock_mhz"] = report.clock ? Json(report.clock->rate.value) : Json();
  platform["named_clocks"] = to_json(readiness.clocks);
  platform["partition"] = to_json(report.partition);
  platform["xclbin_uuid"] = readiness.xclbin_uuid;
  platform["contexts"] = json_list(readiness.contexts, [](const boards::HardwareContext& context) {
    return Json::object({{"pid", context.pid},
                         {"id", context.id},
                         {"partition", to_json(context.partition)},
                         {"submissions", context.submissions},
                         {"completions", context.completions},
                         // No driver fills this count in.
                         {"errors", nullptr}});
  });
  add_abilities(readiness, platform);
  return Json::array({std::move(platform)});
}

Json xbutil_json(const PlatformReport& report) { return Json::array({xbutil_platform(report)}); }

Json report_json(const HostReport& report) {
  Json host = xbutil_host(report, nullptr, json_list(report.devices, our_host_device));
  const std::optional<std::uint64_t> limit = report.machine.locked_memory_limit;
  host["is_root"] = report.machine.is_root;
  host["locked_memory_limit"] = limit == UINT64_MAX ? Json("unlimited") : Json(limit);
  host["obstacles"] = to_json(report.obstacles);
  return host;
}

Json xbutil_json(const HostReport& report) {
  return xbutil_host(report, "N/A", json_list(report.devices, xbutil_host_device));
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
