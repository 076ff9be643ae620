#pragma once

#include <optional>
#include <span>

#include "model/snapshot.hpp"

namespace aieutil::diagnosis {

/// The wait between two snapshots of an array in which anything moves.
constexpr Nanoseconds first_wait = microseconds(2);

/// Kernels that wait for each other for this long are not merely passing a lock.
constexpr Cycles brief_stillness{1'000};

/// Only after this long is a port taken to have stopped, and not merely to be slow.
constexpr Cycles long_stillness{100'000'000};

/// The most that `observe` waits in all. It stands in for `long_stillness` where a device refuses its timers.
constexpr Nanoseconds longest_wait = milliseconds(500);

/// Whether a core works, or a tile or a watched port has moved between the first snapshot and the last.
[[nodiscard]] bool shows_progress(std::span<const status::ArraySnapshot> snapshots);

/// No core runs or waits, and no tile holds data that it is sending.
[[nodiscard]] bool has_ended(const status::ArraySnapshot& snapshot);

/// A number that changes when a core, a channel or a lock above the interface row does.
[[nodiscard]] std::uint64_t digest_of(const status::ArraySnapshot& snapshot);

/// The least that a running timer advanced. Nothing if no timer was read in both, or if one was reset.
[[nodiscard]] std::optional<Cycles> cycles_between(const status::ArraySnapshot& before,
                                                   const status::ArraySnapshot& after);

/// Whether the two are at least `cycles` apart.
[[nodiscard]] bool are_apart(const status::ArraySnapshot& before, const status::ArraySnapshot& after, Cycles cycles);

/// Whether a tile's core, channels and locks are as they were.
[[nodiscard]] bool stood_still(const status::ArraySnapshot& before, const status::TileState& after);

}  // namespace aieutil::diagnosis
