#pragma once

#include <optional>
#include <span>

#include "configure/session.hpp"

namespace aieutil::configure {

/// Makes each write, in the caller's step.
void apply_writes(std::span<const RegisterWrite> writes, Device& device);

/// Takes the session's leftovers off the device and saves it. If the design that they were on has gone, only their
/// buffers remain to be released. It goes on after a failure, and throws the first at the end.
void clear_leftovers(Session& session, Device& device, SessionStore& store);

/// Takes off one part, or both, and restores what was there. Returns what was in force. The caller holds the lock.
Plan take_off(std::optional<Purpose> part, Device& device, SessionStore& store);

/// Turns the named parts of a session into leftovers. No register changes.
void abandon(Session& session, bool profile, bool trace);
/// Before one part goes and the other stays: settings that both rely on pass to the one that stays.
void hand_over(Session& session, Purpose leaving, Device& device);

}  // namespace aieutil::configure
