#include "base/lists.hpp"
#include "base/text.hpp"
#include "boards/scan.hpp"
#include "render/reports/machine.hpp"

namespace aieutil::status {
namespace {

/// By `Ability`.
constexpr auto ability_titles =
    std::to_array<std::string_view>({"errors", "kernel log", "tile status", "counters", "trace"});

std::string ability_list(const boards::Readiness& readiness, bool available) {
  std::vector<std::string> titles;
  for (const boards::Ability ability : boards::all_abilities) {
    if (readiness.can(ability) == available) titles.emplace_back(ability_titles.at(static_cast<std::size_t>(ability)));
  }
  return join(titles, ", ");
}

std::string column_span(Partition partition) {
  return fmt::format("{} to {}", partition.first.value, partition.first.value + partition.width - 1);
}

std::string array_text(const Geometry& geometry) {
  return fmt::format("{}, {} columns of 1 interface, {} memory and {} core tiles",
                     to_upper(name_of(geometry.generation)), geometry.columns, geometry.memory_rows,
                     geometry.rows - geometry.memory_rows - 1);
}

void print_contexts(const std::vector<boards::HardwareContext>& contexts, Page& page) {
  TextTable table{.columns = {{"PID", Align::right},
                              {"Context", Align::right},
                              {"Columns"},
                              {"Submitted", Align::right},
                              {"Completed", Align::right}}};
  for (const boards::HardwareContext& context : contexts) {
    table.rows.push_back({std::to_string(context.pid), std::to_string(context.id), column_span(context.partition),
                          format_count(context.submissions), format_count(context.completions)});
  }
  page.table_below(table);
}

void print_obstacles(const std::vector<boards::Obstacle>& obstacles, Page& page) {
  for (const boards::Obstacle& obstacle : obstacles) {
    page.field(obstacle.blocks.empty() ? "Note" : "In the way",
               fmt::format("{}; {}", obstacle.problem, obstacle.remedy));
  }
}

void print_abilities(const boards::Readiness& readiness, Page& page) {
  const std::string available = ability_list(readiness, true);
  const std::string blocked = ability_list(readiness, false);
  page.field("Available", available.empty() ? "nothing" : available);
  if (!blocked.empty()) page.field("Not available", blocked);
  print_obstacles(readiness.obstacles, page);
}

using boards::HardwareContext;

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
    table.rows.push_back(
        {std::to_string(context.pid), context.process_name.value_or(""), std::to_string(context.id),
         status_of(context).value_or(""), format_count(context.submissions), format_count(context.completions),
         context.busy ? fmt::format("{:.3f} s", to_seconds(*context.busy)) : "-",
         context.heap_bytes ? format_bytes(*context.heap_bytes) : "", priority_of(context).value_or("")});
  }
  return table;
}

}  // namespace

void print(const PlatformReport& report, Page& page) {
  const boards::Readiness& readiness = report.readiness;
  page.heading("Platform");
  page.field("Name", report.info.name);
  page.field("Driver", readiness.driver + (readiness.driver_version ? " " + *readiness.driver_version : ""));
  if (readiness.firmware_version) page.field("Firmware", *readiness.firmware_version);
  page.field("Array", report.info.geometry ? array_text(*report.info.geometry) : "unknown");
  if (readiness.clocks.empty())
    page.field("Clock", report.clock ? fmt::format("{:g} MHz", report.clock->rate.value) : "unknown");
  for (const boards::NamedClock& clock : readiness.clocks)
    page.field(clock.name, fmt::format("{} MHz", clock.megahertz));
  if (report.partition || readiness.partitions.size() < 2)
    page.field("Design", report.partition ? "in columns " + column_span(*report.partition) : "none seen");
  if (readiness.partitions.size() > 1) {
    for (const Partition each : readiness.partitions) page.field("Partition", "columns " + column_span(each));
  }
  if (readiness.xclbin_uuid) page.field("xclbin UUID", *readiness.xclbin_uuid);
  print_abilities(readiness, page);
  print_contexts(readiness.contexts, page);
}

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
    page.table(context_table(row.contexts));
    page.blank();
  }
  if (!report.is_npu) return;
  const std::string loads = join_each(report.column_loads, ", ", [column = 0](std::uint32_t load) mutable {
    return fmt::format("{}: {}%", column++, load);
  });
  page.field("Load by column", loads.empty() ? "not given by this driver" : loads);
  if (report.partitions.empty()) return;
  page.paragraph(
      "Busy is for how long the process has had a job outstanding, in any of its contexts; it is '-' where the driver "
      "does not say, or the process is another user's.");
}

}  // namespace aieutil::status
