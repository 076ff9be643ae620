#pragma once

#include <optional>
#include <vector>

#include "measure/configure/ledger.hpp"
#include "measure/staging/staging.hpp"

namespace aieutil::configure {

struct Options {
  /// Trace routes may be laid where the design has none.
  bool may_route = false;
  /// A `record` in this process will poll and offload.
  bool recording = false;
  bool sync_timers = false;
};

/// A plan made ready for one array.
struct Staged {
  std::optional<InstalledProfile> profile;
  std::optional<InstalledTrace> trace;
  /// To be applied in this order.
  std::vector<Changes> changes;
};

/// Finds counters, selectors, routes and buffers for a plan, beside or in place of the parts of `ledger`. No register
/// changes. The caller becomes responsible for the parts' holdings, also if a diagnostic is an error.
void stage(const Plan& plan, const Design& design, const Options& options, const Ledger& ledger, Staging& staging,
           Staged& staged, Diagnostics& diagnostics);

/// The plan to apply instead of `plan`: the same, unless its trace needs counters that the profile in force holds. That
/// profile is then set up again after the trace, because a profile can make do with fewer and a trace cannot.
[[nodiscard]] Plan with_room_for_trace(const Plan& plan, const Design& design, const Options& options,
                                       const Ledger& ledger, Device& device, Diagnostics& diagnostics);

}  // namespace aieutil::configure
