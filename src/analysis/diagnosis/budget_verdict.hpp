#pragma once

#include "analysis/diagnosis/bottleneck.hpp"

namespace aieutil::diagnosis {

/// Gives a report that rests on a trace its budgets. Where no metadata describes the graph, as on Ryzen AI, or a single
/// core was traced, they also give the verdict and the advice.
void add_budgets(BottleneckReport& report, const Evidence& evidence, const Context& context,
                 const ReportOptions& options);

}  // namespace aieutil::diagnosis
