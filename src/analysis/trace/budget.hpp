#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/trace/durations.hpp"
#include "model/core_design.hpp"

namespace aieutil::trace {

/// The whole regions of one kernel, or regions that are alike.
struct RegionGroup {
  /// Empty if the design does not settle it.
  std::string name;
  Durations durations;
  /// Nothing unless INSTR_VECTOR is traced.
  std::optional<double> vector_percent;
  /// From `--macs`.
  std::optional<double> macs_per_cycle;
  std::optional<double> peak_percent;
};

enum class WaitKind : std::uint8_t { lock, stream, cascade };
constexpr auto enum_names(WaitKind /*tag*/) { return std::to_array<std::string_view>({"lock", "stream", "cascade"}); }

/// Whether the transfers themselves take the time, or the other end is not ready for them.
enum class Pace : std::uint8_t { slow, late };
constexpr auto enum_names(Pace /*tag*/) { return std::to_array<std::string_view>({"slow", "late"}); }

/// The time that a core stood still for one reason. The link's fields are empty as far as the reason is unknown.
struct Wait : CoreLink {
  WaitKind kind = WaitKind::lock;
  Cycles cycles;
  /// Lock stalls only.
  std::uint64_t count = 0;
  /// Nothing unless its port is traced.
  std::optional<Pace> pace;
  /// With a pace: how long its buffers were on the move, in waits and out of them. An estimate if they trickle.
  Cycles transfer_cycles;
  /// No traced port explains these stalls, and the core acquires only one thing besides.
  bool by_elimination = false;
  /// What it may have been for, where that is several things.
  std::vector<std::string> candidates;

  /// "input A (S2MM 0)", "a stream".
  [[nodiscard]] std::string title() const;
};

/// The gaps between regions, without their waits, of the length that holds most of the time outside regions.
struct GapPattern {
  std::uint64_t count = 0;
  Cycles mean;
  /// Gaps of any length.
  std::uint64_t among = 0;
};

/// Where one core's time went, from each run's first event0 to its last event1. A core that marks no region is
/// measured from the end of its opening wait to the start of its closing one.
/// `region_cycles`, `outside_cycles`, `lost_cycles` and the waits add up to `cycles`.
struct Budget {
  Cycles cycles;
  /// Without waits, and with what was seen of the regions that a loss cut.
  Cycles region_cycles;
  Cycles outside_cycles;
  /// With the pieces between two losses that may lie on either side of a marker.
  Cycles lost_cycles;
  /// Longest first. Those within regions are here too.
  std::vector<Wait> waits;

  /// The part of `region_cycles` and `outside_cycles` that went on bank conflicts. Nothing if not traced.
  std::optional<Cycles> memory_stall_cycles;
  std::optional<GapPattern> gaps;
  /// Without LOCK_STALL, waits for buffers count as work.
  bool traces_locks = false;
  /// Without both markers, all work counts as outside.
  bool traces_regions = false;

  [[nodiscard]] Cycles wait_cycles() const;
  /// Of `cycles`.
  [[nodiscard]] double percent(Cycles part) const;
};

/// "31 gaps of about 57,400 cycles, one in 4 calls".
[[nodiscard]] std::string to_string(const GapPattern& gaps);

}  // namespace aieutil::trace
