#pragma once

// Will a design finish? Every tile here is in the design's own columns.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/diagnosis/liveness.hpp"
#include "arch/dma.hpp"
#include "model/diagnostics.hpp"

namespace aieutil::check {

enum class Verdict : std::uint8_t { finishes, hangs, unknown };
constexpr auto enum_names(Verdict /*tag*/) { return std::to_array<std::string_view>({"finishes", "hangs", "unknown"}); }

// clang-format off
enum class Rule : std::uint8_t {
  // From the registers alone.
  wait_without_token, route_dead_end, channel_without_route, receiver_never_started, input_never_fed, bd_invalid,
  bd_empty, lock_never_released, bd_out_of_range, bd_wrong_bank, address_not_patched, writers_overlap, partial_buffer,
  // From the run.
  input_too_short, output_not_taken, core_not_enabled, core_ended, channel_ended, deadlock, second_run,
  // What depends on timing.
  queue_overflow, bd_overwritten, shared_lock, shared_arbiter,
  not_followed
};
constexpr auto enum_names(Rule /*tag*/) {
  return std::to_array<std::string_view>({
      "wait-without-token", "route-dead-end", "channel-without-route", "receiver-never-started", "input-never-fed",
      "bd-invalid", "bd-empty", "lock-never-released", "bd-out-of-range", "bd-wrong-bank", "address-not-patched",
      "writers-overlap", "partial-buffer", "input-too-short", "output-not-taken", "core-not-enabled", "core-ended",
      "channel-ended", "deadlock", "second-run", "queue-overflow", "bd-overwritten", "shared-lock", "shared-arbiter",
      "not-followed"});
}
// clang-format on

/// Whether a hang is the only harm that the rule warns of, so that a run which finishes clears it.
[[nodiscard]] constexpr bool only_hangs(Rule rule) { return rule <= Rule::lock_never_released; }

/// A place where the design breaks a rule.
struct Violation {
  Rule rule = Rule::not_followed;
  /// An error is the cause of a hang.
  Severity severity = Severity::warning;
  /// A clause: it has no capital and no full stop.
  std::string message;
  std::optional<Tile> tile;
  std::optional<DmaChannel> channel;
  /// Its index in the instruction stream; from MLIR alone, its line.
  std::optional<std::uint32_t> instruction;

  friend bool operator==(const Violation&, const Violation&) = default;
};

struct CheckReport {
  Verdict verdict = Verdict::unknown;
  /// One or two sentences.
  std::string summary;
  /// The gravest first.
  std::vector<Violation> findings;
  /// From what the instruction stream waits for to the cause, for a hang of the first run or the second.
  std::vector<diagnosis::WaitStep> chain;
  /// The instruction that then waits for ever.
  std::optional<std::uint32_t> stopped_at;
  /// Instructions are lines of an MLIR file.
  bool counts_lines = false;
};

}  // namespace aieutil::check
