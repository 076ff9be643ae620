#include "analysis/status/partitions_report.hpp"

#include <map>

namespace aieutil::status {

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
