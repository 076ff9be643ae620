#pragma once

#include "support/checks.hpp"
#include "support/profile_rig.hpp"

namespace aieutil::testing {

using profile::Metric;
using profile::ProfileEntry;
using profile::ProfileReport;
using profile::Standing;

inline constexpr Unit input_unit{tile_at(10, 0), Module::interface};
inline constexpr Unit output_unit{tile_at(12, 0), Module::interface};
inline constexpr Unit stage_unit{tile_at(10, 1), Module::memory_tile};
inline constexpr Unit core_unit{tile_at(10, 3), Module::core};
inline constexpr Unit memory_unit{tile_at(10, 3), Module::memory};
inline constexpr SwitchPort input_port = slave_port(PortKind::south, 0);
inline constexpr SwitchPort output_port = master_port(PortKind::south, 0);

/// A kernel spends two cycles of each iteration outside its work.
inline constexpr Cycles period{1024};

/// in, fir, out at 1250 MHz. The kernel sets the pace: 256 words in each `period`.
inline WorkloadBuilder paced_by_kernel(std::uint64_t iterations, WorkloadBuilder::Fields kernel = {}) {
  WorkloadBuilder workload("vek280", iterations);
  workload.set("clock_mhz", 1250).plio("in", 10, {{"stream", 0}}).plio("out", 12, {{"stream", 0}});
  workload.kernel("fir", core_unit.tile, period.value - 2, kernel).edge("in", "fir", 256).edge("fir", "out", 256);
  return workload;
}

inline PlanEntry input_entry(std::initializer_list<std::string_view> events = {"PORT_RUNNING_0", "PORT_STALLED_0"}) {
  PlanEntry entry = profile_entry(input_unit, events, input_port);
  entry.name = "in";
  entry.direction = Direction::input;
  entry.channels = {0};
  return entry;
}

inline PlanEntry output_entry(std::initializer_list<std::string_view> events = {"PORT_RUNNING_0", "PORT_STALLED_0"}) {
  PlanEntry entry = profile_entry(output_unit, events, output_port);
  entry.name = "out";
  entry.direction = Direction::output;
  entry.channels = {0};
  return entry;
}

/// Four events for the three counters that ECC scrubbing leaves.
inline PlanEntry crowded_core() {
  PlanEntry entry = profile_entry(core_unit, {"ACTIVE", "LOCK_STALL", "CASCADE_STALL", "INSTR_VECTOR"});
  entry.name = "fir";
  return entry;
}

}  // namespace aieutil::testing
