#pragma once

#include "analysis/check/report.hpp"
#include "model/design.hpp"

namespace aieutil::check {

/// Applies the rules to a design, plays each instruction stream twice on a simulator of its own, and explains a
/// hang by the wait graph. It needs no device. What the design lacks makes the verdict `unknown`, and is no `Error`.
[[nodiscard]] CheckReport check_design(const Design& design);

}  // namespace aieutil::check
