#include "render/reports/host.hpp"

#include "boards/scan.hpp"
#include "render/reports/platform.hpp"

namespace aieutil::status {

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
  if (const auto limit = machine.locked_memory_limit)
    page.field("Locked-memory limit", limit == UINT64_MAX ? "unlimited" : format_bytes(*limit));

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

}  // namespace aieutil::status
