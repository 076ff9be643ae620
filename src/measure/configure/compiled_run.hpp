#pragma once

#include <optional>
#include <vector>

#include "array/compiled_design.hpp"
#include "measure/trace/trace_setup.hpp"

namespace aieutil::configure {

/// For a trace set-up without a device: makes the registers read as one run of the design leaves them, without the
/// design's own trace. The design begins at the first column of `partition`.
void assume_design(const compiled::CompiledDesign& design, Partition partition, Staging& staging);

/// A dry run's changes as a transaction for a Ryzen AI application, with a note that says how to run it. `trace` is
/// null if there is none.
[[nodiscard]] std::string transaction_of(const std::vector<Changes>& changes, const trace_setup::TraceSetup* trace,
                                         const Design& design, Diagnostics& diagnostics);

}  // namespace aieutil::configure
