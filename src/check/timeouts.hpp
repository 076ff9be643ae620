#pragma once

#include "analysis/check/timeout_report.hpp"
#include "analysis/errors/error_report.hpp"
#include "model/design.hpp"

namespace aieutil::check {

/// Nothing if no job timed out, or if the design is neither compiled nor MLIR.
[[nodiscard]] std::optional<TimeoutReport> explain_timeouts(const errors::ErrorReport& errors, const Design& design);

}  // namespace aieutil::check
