#include "analysis/status/machine_reports.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "boards/kernel_files.hpp"
#include "boards/scan.hpp"

namespace aieutil::status {
namespace {

/// What follows `start` on the first line of a file that begins with it.
std::optional<std::string> value_in_file(boards::Kernel& kernel, const std::string& path, std::string_view start) {
  const std::string text = boards::read_node(kernel, path).text;
  for (const std::string_view line : split(text, '\n')) {
    const std::optional<std::string_view> rest = boards::scan(line, start);
    if (!rest) continue;
    std::string value(trim(*rest));
    std::erase(value, '"');
    if (value.ends_with(',')) value.pop_back();
    return value;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> installed_memory(boards::Kernel& kernel) {
  std::array<std::uint64_t, 1> kibibytes{};
  const std::string total = value_in_file(kernel, "/proc/meminfo", "memtotal:").value_or("");
  return boards::scan(total, "% kb", kibibytes) ? std::optional(kibibytes[0] * 1024) : std::nullopt;
}

std::vector<HostDriver> loaded_drivers(boards::Kernel& kernel, const std::vector<HostDevice>& devices) {
  std::vector<HostDriver> drivers;
  for (const std::string name : {"zocl", "amdxdna", "xocl", "xclmgmt"}) {
    const auto user =
        std::ranges::find(devices, name, [](const HostDevice& device) { return device.readiness.driver; });
    if (user == devices.end() && !boards::node_exists(kernel, "/sys/module/" + name)) continue;
    HostDriver driver{.name = name, .version = boards::first_line_of(kernel, "/sys/module/" + name + "/version")};
    if (!driver.version && user != devices.end()) driver.version = user->readiness.driver_version;
    drivers.push_back(std::move(driver));
  }
  return drivers;
}

/// An NPU that is on the bus and has no device, because its driver is missing or did not start.
std::optional<boards::Obstacle> driverless_npu(boards::Kernel& kernel, const std::vector<HostDevice>& devices) {
  if (std::ranges::any_of(devices, [](const HostDevice& device) { return device.readiness.driver == "amdxdna"; })) {
    return std::nullopt;
  }
  for (const std::string& address : boards::entries_of(kernel, "/sys/bus/pci/devices")) {
    const std::string folder = "/sys/bus/pci/devices/" + address;
    const std::optional<std::string> device = boards::first_line_of(kernel, folder + "/device");
    if ((device != "0x1502" && device != "0x17f0") || boards::first_line_of(kernel, folder + "/vendor") != "0x1022")
      continue;
    return boards::no_registers(
        fmt::format("the NPU at {} has no driver", address),
        "amdxdna comes with Linux 6.14 and needs its firmware; the kernel log tells why it did not start");
  }
  return std::nullopt;
}

}  // namespace

HostReport describe_host(boards::Kernel& kernel, std::vector<HostDevice> devices) {
  HostReport report{.machine = kernel.machine(),
                    .distribution = value_in_file(kernel, "/etc/os-release", "pretty_name="),
                    .model = boards::first_line_of(kernel, "/proc/device-tree/model"),
                    .memory_bytes = installed_memory(kernel),
                    .xrt_version = value_in_file(kernel, "/opt/xilinx/xrt/version.json", " \"build_version\" :"),
                    .drivers = loaded_drivers(kernel, devices)};
  if (!report.model) report.model = boards::first_line_of(kernel, "/sys/class/dmi/id/product_name");
  if (std::optional<boards::Obstacle> obstacle = driverless_npu(kernel, devices)) report.obstacles.push_back(*obstacle);
  report.devices = std::move(devices);
  return report;
}

PartitionsReport partitions_report(const PlatformReport& platform) {
  const boards::Readiness& readiness = platform.readiness;
  if (readiness.unlisted) throw Error("the partitions cannot be listed: {}", *readiness.unlisted);
  std::map<std::pair<ArrayColumn, std::uint8_t>, PartitionsReport::Row> rows;
  const auto row_of = [&](Partition columns) -> PartitionsReport::Row& {
    return rows.try_emplace({columns.first, columns.width}, PartitionsReport::Row{.columns = columns}).first->second;
  };
  for (const Partition columns : readiness.partitions) row_of(columns);
  for (const boards::HardwareContext& context : readiness.contexts)
    row_of(context.partition).contexts.push_back(context);
  if (rows.empty() && platform.partition) row_of(*platform.partition);

  PartitionsReport report{.column_loads = readiness.column_loads, .is_npu = readiness.driver == "amdxdna"};
  for (auto& [place, row] : rows) report.partitions.push_back(std::move(row));
  return report;
}

}  // namespace aieutil::status
