#pragma once

#include <optional>

#include "measure/configure/stage.hpp"

namespace aieutil::configure {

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

}  // namespace aieutil::configure
