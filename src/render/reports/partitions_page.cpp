#include "render/reports/partitions.hpp"

#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil::status {
namespace {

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
