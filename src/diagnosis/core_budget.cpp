#include "diagnosis/core_budget.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "trace/budget_report.hpp"

namespace aieutil::diagnosis {
namespace {

constexpr std::size_t most_budgets_printed = 4;

}  // namespace

std::string CoreBudget::place() const { return to_string(tile) + (design.empty() ? "" : " in " + design); }

void print_budgets(std::span<const CoreBudget> cores, Page& page) {
  const std::size_t shown = page.style().verbose ? cores.size() : std::min(cores.size(), most_budgets_printed);
  for (const CoreBudget& core : cores.first(shown)) {
    const bool is_marked = core.budget.region_cycles != Cycles{};
    page.blank();
    page.paragraph(fmt::format("Core {}, {}", core.place(),
                               is_marked ? "from its first event0 to its last event1"
                                         : "without its waits before and after the run"),
                   Tone::strong);
    trace::print_budget(core.budget, page);
    trace::print_region_groups(core.groups, page);
  }
  if (shown == cores.size()) return;
  page.blank();
  page.line(fmt::format("... and {}; --tile picks some and --verbose shows all.",
                        count_of(cores.size() - shown, "more budget")));
}

Json budgets_json(std::span<const CoreBudget> cores) {
  Json list = Json::array();
  for (const CoreBudget& core : cores) {
    Json json = Json::object({{"name", core.name},
                              {"column", core.tile.column.value},
                              {"row", core.tile.row.value},
                              {"design", core.design.empty() ? Json() : Json(core.design)}});
    trace::set_budget(json, core.budget);
    list.push(std::move(json));
  }
  return list;
}

}  // namespace aieutil::diagnosis
