#pragma once

// Setting a trace up without a device, for a design whose binary says what the registers hold.

#include <optional>
#include <vector>

#include "array/compiled_design.hpp"
#include "measure/trace/trace_setup.hpp"

namespace aieutil::configure {

/// A design's instructions for one run, without those that set a trace of its own up.
struct UntracedRun {
  std::vector<compiled::Operation> operations;
  bool had_trace = false;
  /// The buffer argument that only its own trace used, or else the one after its last.
  std::uint32_t trace_argument = 0;
};

/// Nothing if the design has no instructions.
[[nodiscard]] std::optional<UntracedRun> untraced_run(const compiled::CompiledDesign& design);

/// Makes the registers read as that run leaves them. The design begins at the first column of `partition`.
void assume_design(const compiled::CompiledDesign& design, Partition partition, Staging& staging);

/// What the firmware is to do for some changes, in the design's own columns.
///
/// Without a `run`, buffer n is the call's argument n. With one, its instructions follow and the trace is then ended;
/// the buffers lie one after another in its `trace_argument`.
[[nodiscard]] std::vector<compiled::Operation> operations_for(const std::vector<Changes>& changes,
                                                              const trace_setup::TraceSetup* trace,
                                                              const std::optional<UntracedRun>& run,
                                                              const Design& design);

}  // namespace aieutil::configure
