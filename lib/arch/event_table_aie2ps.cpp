// The events of AIE2PS. Above the interface row they are those of AIE2P. An interface tile has AIE-ML's under other
// numbers, then the same DMA and lock events for a second NoC module, and the events of its microcontroller.
#include <algorithm>

#include "arch/event_tables.hpp"

namespace aieutil::event_tables {
namespace {

/// Some of AIE-ML's interface events, and their numbers here.
struct Renumbering {
  unsigned first, last;
  unsigned now;
  /// For the second NoC module; 0 if the tile has them once.
  unsigned second = 0;
};
constexpr auto renumberings = std::to_array<Renumbering>({{0, 12, 0},
                                                          {13, 37, 13, 38},
                                                          {38, 62, 63, 88},
                                                          {63, 71, 113},
                                                          {72, 72, 122, 123},
                                                          {73, 73, 124, 125},
                                                          {74, 74, 126, 127},
                                                          {75, 75, 128, 129},
                                                          {76, 127, 132}});
constexpr unsigned interface_errors = 113;
/// `XAie_Events`, as we offer it, has no name for the event.
constexpr std::uint16_t no_logical = UINT16_MAX;

constexpr unsigned first_microcontroller_event = 184;
// clang-format off
constexpr auto microcontroller_events = std::to_array<std::string_view>({
    "UC_GROUP_DMA_ACTIVITY", "UC_DMA_DM2MM_START_TASK", "UC_DMA_MM2DM_START_TASK", "UC_DMA_DM2MM_FINISHED_BD",
    "UC_DMA_MM2DM_FINISHED_BD", "UC_DMA_DM2MM_FINISHED_TASK", "UC_DMA_MM2DM_FINISHED_TASK",
    "UC_DMA_DM2MM_LOCAL_MEMORY_STARVATION", "UC_DMA_DM2MM_REMOTE_MEMORY_BACKPRESSURE",
    "UC_DMA_MM2DM_LOCAL_MEMORY_BACKPRESSURE", "UC_DMA_MM2DM_REMOTE_MEMORY_STARVATION", "UC_GROUP_ERRORS",
    "UC_AXI_MM_CORE_MASTER_DECODE_ERROR", "UC_AXI_MM_DMA_MASTER_DECODE_ERROR", "UC_AXI_MM_CORE_MASTER_SLAVE_ERROR",
    "UC_AXI_MM_DMA_MASTER_SLAVE_ERROR", "UC_DMA_DM2MM_ERROR", "UC_DMA_MM2DM_ERROR", "UC_PM_ECC_ERROR_1BIT",
    "UC_PM_ECC_ERROR_2BIT", "UC_PRIVATE_DM_ECC_ERROR_1BIT", "UC_PRIVATE_DM_ECC_ERROR_2BIT",
    "UC_SHARED_DM_ECC_ERROR_1BIT", "UC_SHARED_DM_ECC_ERROR_2BIT", "UC_GROUP_CORE_STREAMS", "UC_CORE_AXIS_MASTER_IDLE",
    "UC_CORE_AXIS_MASTER_RUNNING", "UC_CORE_AXIS_MASTER_STALLED", "UC_CORE_AXIS_MASTER_TLAST",
    "UC_CORE_AXIS_SLAVE_IDLE", "UC_CORE_AXIS_SLAVE_RUNNING", "UC_CORE_AXIS_SLAVE_STALLED", "UC_CORE_AXIS_SLAVE_TLAST",
    "UC_GROUP_CORE_PROGRAM_FLOW", "UC_CORE_SLEEP", "UC_CORE_INTERRUPT", "UC_CORE_DEBUG_SYS_RESET",
    "UC_CORE_DEBUG_WAKEUP", "UC_CORE_TIMER1_INTERRUPT", "UC_CORE_TIMER2_INTERRUPT", "UC_CORE_TIMER3_INTERRUPT",
    "UC_CORE_TIMER4_INTERRUPT", "UC_CORE_REG_WRITE", "UC_CORE_EXCEPTION_TAKEN", "UC_CORE_JUMP_TAKEN",
    "UC_CORE_JUMP_HIT", "UC_CORE_DATA_READ", "UC_CORE_DATA_WRITE", "UC_CORE_PIPELINE_HALTED_DEBUG",
    "UC_CORE_STREAM_GET", "UC_CORE_STREAM_PUT",
});
// clang-format on

EventId numbered(unsigned number) { return EventId{static_cast<std::uint8_t>(number)}; }

EventId renumbered(unsigned number, bool second) {
  const Renumbering& row = *std::ranges::find_if(renumberings, [&](const auto& each) { return number <= each.last; });
  return numbered((second && row.second != 0 ? row.second : row.now) + number - row.first);
}

void add_renumbered(std::vector<EventInfo>& events) {
  for (const EventInfo& old : aie_ml(Module::interface)) {
    for (const bool second : {false, true}) {
      if (second && renumbered(old.id.value, true) == renumbered(old.id.value, false)) continue;
      EventInfo& event = events.emplace_back(old);
      event.id = renumbered(old.id.value, second);
      event.group = renumbered(old.group, second).value;
      if (event.group == interface_errors) event.bit = static_cast<std::uint8_t>(event.id.value - interface_errors - 1);
      if (!second) continue;
      event.name = kept_name("NOC1_" + std::string(old.name));
      event.logical = no_logical;
    }
  }
}

void add_microcontroller(std::vector<EventInfo>& events) {
  EventId id = numbered(first_microcontroller_event);
  EventId group;
  for (const std::string_view name : microcontroller_events) {
    EventInfo& event = events.emplace_back(EventInfo{.id = id, .name = name, .logical = no_logical});
    if (name.starts_with("UC_GROUP_")) {
      group = id;
    } else {
      event.group = group.value;
      event.bit = static_cast<std::uint8_t>(id.value - group.value - 1);
    }
    ++id.value;
  }
}

}  // namespace

std::vector<EventInfo> aie2ps(Module module) {
  if (module != Module::interface) return aie2p(module);
  std::vector<EventInfo> events{{.id = EventId{130}, .name = "DMA_HW_ERROR", .logical = no_logical},
                                {.id = EventId{131}, .name = "NOC1_DMA_HW_ERROR", .logical = no_logical}};
  add_renumbered(events);
  add_microcontroller(events);
  std::ranges::sort(events, {}, &EventInfo::id);
  return events;
}

}  // namespace aieutil::event_tables
