#pragma once

#include <array>
#include <vector>

#include "arch/module_registers.hpp"
#include "sim/model/event_set.hpp"
#include "sim/model/tile_array.hpp"

namespace aieutil::sim {

constexpr unsigned most_counters = 4;

struct CounterSetting {
  EventId start, stop, reset;
  std::uint32_t threshold = 0;
  /// What it raises at the threshold.
  EventId own;
};

struct GroupSetting {
  EventId group;
  EventSet members;
};

struct EdgeSetting {
  EventId input;
  bool rising = false;
  bool falling = false;
};

struct BroadcastSetting {
  std::uint8_t channel = 0;
  EventId source;
};

/// A module's event, counter, timer and trace registers, decoded.
struct UnitSettings {
  std::array<CounterSetting, most_counters> counters{};
  /// GROUP_0, whose members are made of the others, comes last.
  std::vector<GroupSetting> groups;
  std::array<EventId, 4> combo_inputs{};
  std::array<ComboOperation, 3> combo_operations{};
  std::array<EdgeSetting, 2> edges{};
  bool has_logic = false;
  std::vector<BroadcastSetting> broadcasts;
  EventId timer_reset;
  std::uint64_t timer_trigger = 0;
  EventId trace_start, trace_stop;
  TraceMode trace_mode = TraceMode::event_time;
  std::array<EventId, trace_slots> slots{};

  /// The events that can change anything but their own status bit.
  EventSet needed;
  /// The same, without those that only reset their own counter or drive a broadcast.
  EventSet heard;
};

[[nodiscard]] UnitSettings read_unit_settings(const TileArray& array, Unit unit);

}  // namespace aieutil::sim
