#include "render/reports/host.hpp"

#include "base/json.hpp"
#include "render/reports/platform.hpp"

namespace aieutil::status {
namespace {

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

}  // namespace

Json report_json(const HostReport& report) {
  Json devices = Json::array();
  for (const HostDevice& device : report.devices) {
    Json entry = xbutil_host_device(device);
    entry["simulated"] = device.info.simulated;
    entry["driver"] = device.readiness.driver;
    add_abilities(device.readiness, entry);
    devices.push_back(std::move(entry));
  }
  Json host = xbutil_host(report, nullptr, std::move(devices));
  const std::optional<std::uint64_t> limit = report.machine.locked_memory_limit;
  host["is_root"] = report.machine.is_root;
  host["locked_memory_limit"] = limit == UINT64_MAX ? Json("unlimited") : Json(limit);
  host["obstacles"] = to_json(report.obstacles);
  return host;
}

Json xbutil_json(const HostReport& report) {
  return xbutil_host(report, "N/A", json_list(report.devices, xbutil_host_device));
}

}  // namespace aieutil::status
