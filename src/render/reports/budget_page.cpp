#include <fmt/core.h>

#include "base/text.hpp"
#include "render/reports/trace.hpp"

namespace aieutil::trace {
namespace {

std::string remarks_on(const Wait& wait) {
  std::vector<std::string> remarks;
  if (wait.count != 0) remarks.push_back(count_of(wait.count, "wait"));
  if (wait.pace) remarks.emplace_back(name_of(*wait.pace));
  if (wait.by_elimination) remarks.emplace_back("by elimination");
  if (wait.peer) remarks.push_back((wait.direction == Direction::output ? "to " : "from ") + to_string(*wait.peer));
  return join(remarks, ", ");
}

}  // namespace

void print_region_groups(std::span<const RegionGroup> groups, Page& page) {
  TextTable table{.columns = {{"Regions of", Align::left, Squeeze::names}}};
  for (const char* title : {"Count", "Min", "Median", "Mean", "Max", "Total", "Vector", "MACs/cycle", "Of peak"}) {
    table.columns.push_back({title, Align::right});
  }
  for (const RegionGroup& group : groups) {
    const Durations& lengths = group.durations;
    table.rows.push_back(
        {group.name.empty() ? fmt::format("group {}", table.rows.size() + 1) : group.name, format_count(lengths.count),
         format_count(lengths.min.value), (lengths.error_percent != 0 ? "~" : "") + format_count(lengths.median.value),
         format_count((lengths.total.value + lengths.count / 2) / lengths.count), format_count(lengths.max.value),
         format_count(lengths.total.value), group.vector_percent ? format_percent(group.vector_percent) : "",
         group.macs_per_cycle ? fmt::format("{:.2f}", *group.macs_per_cycle) : "",
         group.peak_percent ? format_percent(group.peak_percent) : ""});
  }
  page.table_below(table);
}

void print_budget(const Budget& budget, Page& page) {
  TextTable table{.columns = {{"Time goes to"}, {"Cycles", Align::right}, {"Share", Align::right}, {""}},
                  .wraps_last_column = true};
  const auto add = [&](std::string title, Cycles cycles, std::string remarks) {
    table.rows.push_back(
        {std::move(title), format_count(cycles.value), format_percent(budget.percent(cycles)), std::move(remarks)});
  };
  if (budget.region_cycles != Cycles{}) {
    add("Regions", budget.region_cycles, "");
    add("Outside all regions", budget.outside_cycles, budget.gaps ? to_string(*budget.gaps) : "");
  } else {
    add("Work", budget.outside_cycles, budget.traces_regions ? "it marks no region" : "regions are not traced");
  }
  for (const Wait& wait : budget.waits) add("Waiting for " + wait.title(), wait.cycles, remarks_on(wait));
  if (budget.lost_cycles != Cycles{}) add("Lost", budget.lost_cycles, "");
  add("All", budget.cycles, budget.traces_locks ? "" : "LOCK_STALL is not traced, so its waits count as work");
  page.table_below(table);
}

}  // namespace aieutil::trace
