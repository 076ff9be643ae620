#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "arch/coordinates.hpp"
#include "base/enum_names.hpp"
#include "model/trace_recording.hpp"

namespace aieutil {

// clang-format off
enum class FindingKind : std::uint8_t {
  // In an event trace, in the order in which its report lists them.
  overrun, no_start, no_stop, buffer_full, leftover, wrapped, silent_unit, bad_packet, undecoded, stopped_early,
  // In kernel timestamps and host spans.
  overflow, lost, cut_short, damaged, missing_part,
  // The same, but nothing was lost.
  unpaired, unmatched, repeated, note
};
constexpr auto enum_names(FindingKind /*tag*/) {
  return std::to_array<std::string_view>({
      "overrun", "no_start", "no_stop", "buffer_full", "leftover", "wrapped", "silent_unit", "bad_packet", "undecoded",
      "stopped_early", "overflow", "lost", "cut_short", "damaged", "missing_part", "unpaired", "unmatched", "repeated",
      "note"});
}
// clang-format on

[[nodiscard]] constexpr bool is_of_event_trace(FindingKind kind) { return kind <= FindingKind::stopped_early; }

/// Something lost, damaged or odd in recorded data: an event trace, kernel timestamps or host spans.
struct Finding {
  FindingKind kind = FindingKind::note;
  std::string message;
  /// The traced unit that it concerns, if it is only one.
  std::optional<Unit> unit;
  std::optional<trace::Position> position;
  /// No figure suffers from it, although its kind is usually a loss.
  bool is_harmless = false;

  [[nodiscard]] bool is_loss() const { return kind < FindingKind::unpaired && !is_harmless; }

  /// Only findings about timestamps are stored, and those have no unit or position.
  static void fields(auto& self, auto& field) {
    field("kind", self.kind);
    field("message", self.message);
  }
};

}  // namespace aieutil
