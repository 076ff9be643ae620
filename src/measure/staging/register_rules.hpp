#pragma once

// What staging must know about registers: how to undo a write, and how to tell that something is in use.

#include "driver/device.hpp"

namespace aieutil {

enum class WriteEffect : std::uint8_t {
  stores,
  /// It starts something and leaves nothing to put back: generating an event, queueing a task.
  acts,
  sets_bits,
  clears_bits,
};

struct WriteRule {
  WriteEffect effect = WriteEffect::stores;
  /// The register that shows the effect.
  Offset state;
  /// For `sets_bits` and `clears_bits`: the register that does the reverse.
  Offset opposite;
};

[[nodiscard]] WriteRule write_rule(const Geometry& geometry, Tile tile, Offset offset);

/// What a register holds in a freshly loaded design that does not set it.
[[nodiscard]] std::uint32_t value_after_load(const Geometry& geometry, Tile tile, Offset offset);

/// The profile set `events` counts a core's first two user events, and would count our raising them.
[[nodiscard]] bool is_last_resort(Resource resource);

/// Reservations are advisory, so an application may use a resource without one.
[[nodiscard]] bool registers_show_use(RegisterAccess& registers, const Geometry& geometry, Resource resource);

}  // namespace aieutil
