// Why a traced core's run changed: its two budgets, part by part.
#pragma once

#include "analysis/diff/figures.hpp"
#include "analysis/trace/budget.hpp"

namespace aieutil::diff {

/// Each part of the budget as a figure of the core `name`.
void add_budget(const std::string& name, const trace::Budget& budget, Figures& side);

/// A wait that only one side has took no time on the other.
void complete_budgets(Figures& old, Figures& now);

/// A sentence for each core whose run changed by more than the threshold, with the parts that explain most of it.
[[nodiscard]] std::vector<std::string> explain_budgets(const Figures& old, const Figures& now,
                                                       const DiffReport& report);

}  // namespace aieutil::diff
