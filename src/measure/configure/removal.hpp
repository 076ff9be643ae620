#pragma once

#include <optional>
#include <span>

#include "measure/configure/ledger.hpp"

namespace aieutil::configure {

/// Takes the ledger's leftovers off the device and saves it. If the design that they were on has gone, only their
/// buffers remain to be released. It goes on after a failure, and throws the first at the end.
void clear_leftovers(Ledger& ledger, Device& device, LedgerStore& store);

/// Takes off one part, or both, and restores what was there. Returns what was in force. The caller holds the lock.
Plan take_off(std::optional<Purpose> part, Device& device, LedgerStore& store);

/// Marks the ledger's profile, trace or both as leftovers, for `clear_leftovers`. No register changes.
void abandon(Ledger& ledger, bool profile, bool trace);
/// For removing the profile but not the trace, or the reverse: the one that stays takes over the shared settings.
void hand_over(Ledger& ledger, Purpose leaving, Device& device);

}  // namespace aieutil::configure
