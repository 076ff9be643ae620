#include "render/reports/host.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "boards/scan.hpp"
#include "render/reports/platform.hpp"

namespace aieutil::status {
namespace {

std::string locked_memory_text(std::uint64_t limit) { return limit == UINT64_MAX ? "unlimited" : format_bytes(limit); }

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
  Json drivers = Json::array();
  for (const HostDriver& driver : report.drivers) {
    drivers.push_back(Json::object({{"name", driver.name}, {"version", text(driver.version)}}));
  }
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

void print(const HostReport& report, Page& page) {
  const auto field = [&](std::string_view label, const std::optional<std::string>& value) {
    if (value) page.field(label, *value);
  };
  const boards::MachineFacts& machine = report.machine;
  page.heading("System Configuration");
  page.field("OS Name", machine.system.value_or("unknown"));
  field("Release", machine.release);
  field("Version", machine.version);
  field("Machine", machine.machine);
  if (machine.processors) page.field("CPU Cores", std::to_string(*machine.processors));
  if (report.memory_bytes) page.field("Memory", fmt::format("{} MB", *report.memory_bytes >> 20U));
  field("Distribution", report.distribution);
  field("Model", report.model);
  if (machine.is_root) page.field("Run as root", *machine.is_root ? "yes" : "no");
  if (machine.locked_memory_limit) page.field("Locked-memory limit", locked_memory_text(*machine.locked_memory_limit));

  page.blank();
  page.heading("XRT");
  field("Version", report.xrt_version);
  for (const HostDriver& driver : report.drivers) page.field(driver.name, driver.version.value_or("loaded"));
  if (report.drivers.empty()) page.line("None of the drivers zocl, amdxdna and xocl is loaded.");

  page.blank();
  page.heading("Devices present");
  if (report.devices.empty()) {
    page.paragraph(
        "0 devices found. 'aieutil sim load pipeline' makes a simulated one, and 'aieutil examine -i FILE' "
        "reads saved traces, logs and captures.");
  }
  for (const HostDevice& device : report.devices) {
    if (&device != &report.devices.front()) page.blank();
    const bool unlabelled = device.info.simulated && !boards::mentions(device.info.name, "simulated");
    page.line(fmt::format("[{}] : {}{}", device.info.id, device.info.name, unlabelled ? " (simulated)" : ""),
              Tone::strong);
    print_abilities(device.readiness, page);
  }
  print_obstacles(report.obstacles, page);
}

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
