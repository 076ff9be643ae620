#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/trace/budget.hpp"

namespace aieutil::diagnosis {

/// Where one traced core's time went, with all that the trace and the design say of that core.
struct CoreBudget {
  std::string name;
  Tile tile;
  /// Which design it belongs to, where several share the trace buffer; otherwise empty.
  std::string design;
  trace::Budget budget;
  std::vector<trace::RegionGroup> groups;
  std::optional<CoreDesign> program;
  /// All of its trace, with the idle time before and after the budget.
  Cycles traced;

  /// "(0,2)", or "(0,2) in first".
  [[nodiscard]] std::string place() const { return to_string(tile) + (design.empty() ? "" : " in " + design); }
};

}  // namespace aieutil::diagnosis
