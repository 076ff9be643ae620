#include "render/reports/platform.hpp"

#include "base/text.hpp"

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

}  // namespace aieutil::status
