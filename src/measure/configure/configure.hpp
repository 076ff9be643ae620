#pragma once

#include <optional>
#include <vector>

#include "array/compiled_design.hpp"
#include "measure/configure/ledger.hpp"
#include "measure/staging/staging.hpp"
#include "measure/trace/trace_setup.hpp"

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

/// Puts the parts of a plan in force, each in place of the same part of any earlier configuration: all of it or
/// nothing. Returns the new ledger, or nothing after an error diagnostic. The caller holds the store's lock.
/// `keep_design` stores the design with the ledger, for a device that cannot supply it.
[[nodiscard]] std::optional<Ledger> install(const Plan& plan, const Design& design, bool keep_design,
                                            const Options& options, Device& device, LedgerStore& store,
                                            Diagnostics& diagnostics);

/// What `install` would write. Nothing changes. With no device, the array is taken to be freshly loaded: for a trace,
/// with the design's binary if that is known.
[[nodiscard]] Staged rehearse(const Plan& plan, const Design& design, const Options& options, Device* device,
                              const Ledger& ledger, Diagnostics& diagnostics);

/// Takes the ledger's leftovers off the device and saves it. If the design that they were on has gone, only their
/// buffers remain to be released. It goes on after a failure, and throws the first at the end.
void clear_leftovers(Ledger& ledger, Device& device, LedgerStore& store);

/// Takes off one part, or both, and restores what was there. Returns what was in force. The caller holds the lock.
Plan take_off(std::optional<Purpose> part, Device& device, LedgerStore& store);

/// Marks the ledger's profile, trace or both as leftovers, for `clear_leftovers`. No register changes.
void abandon(Ledger& ledger, bool profile, bool trace);
/// For removing the profile but not the trace, or the reverse: the one that stays takes over the shared settings.
void hand_over(Ledger& ledger, Purpose leaving, Device& device);

/// For a trace set-up without a device: makes the registers read as one run of the design leaves them, without the
/// design's own trace. The design begins at the first column of `partition`.
void assume_design(const compiled::CompiledDesign& design, Partition partition, Staging& staging);

/// A dry run's changes as a transaction for a Ryzen AI application, with a note that says how to run it. `trace` is
/// null if there is none.
[[nodiscard]] std::string transaction_of(const std::vector<Changes>& changes, const trace_setup::TraceSetup* trace,
                                         const Design& design, Diagnostics& diagnostics);

}  // namespace aieutil::configure
