#include "sim/model/causes.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace aieutil::sim {
namespace {

EventId first_known(const EventTable& events, std::initializer_list<std::string_view> names,
                    const std::string& prefix = "") {
  for (const std::string_view name : names) {
    if (const EventInfo* event = events.find(prefix + std::string(name))) return event->id;
  }
  return event_none;
}

ChannelCauses channel_causes(const EventTable& events, const std::string& prefix) {
  return {.started_task = first_known(events, {"START_TASK"}, prefix),
          .started_descriptor = first_known(events, {"START_BD"}, prefix),
          .finished_descriptor = first_known(events, {"FINISHED_BD"}, prefix),
          .finished_task = first_known(events, {"FINISHED_TASK", "GO_TO_IDLE"}, prefix),
          .lock_stall = first_known(events, {"STALLED_LOCK", "STALLED_LOCK_ACQUIRE"}, prefix),
          .stream_stall = first_known(events, {"STREAM_STARVATION", "STREAM_BACKPRESSURE"}, prefix),
          .memory_stall = first_known(events, {"MEMORY_BACKPRESSURE", "MEMORY_STARVATION", "MEMORY_CONFLICT"}, prefix)};
}

Causes find_causes(Generation generation, Module module) {
  const EventTable& events = events_of(generation, module);
  Causes causes{
      .first_lock = first_known(events, {"LOCK_SEL0_ACQ_EQ", "LOCK_0_ACQ_EQ", "LOCK_0_ACQ", "LOCK_0_ACQUIRED"}),
      .first_bank_conflict = first_known(events, {"CONFLICT_DM_BANK_0"}),
      .first_watchpoint = first_known(events, {"WATCHPOINT_0"}),
      .timer_reached = first_known(events, {"TIMER_VALUE_REACHED"}),
      .active = first_known(events, {"ACTIVE"}),
      .disabled = first_known(events, {"DISABLED"}),
      .memory_stall = first_known(events, {"MEMORY_STALL"}),
      .lock_stall = first_known(events, {"LOCK_STALL"}),
      .stream_stall = first_known(events, {"STREAM_STALL"}),
      .cascade_stall = first_known(events, {"CASCADE_STALL"}),
      .returned = first_known(events, {"INSTR_RETURN"}),
      .iteration_began = first_known(events, {"INSTR_EVENT_0"})};
  for (const DmaDirection direction : dma_directions) {
    for (unsigned number = 0; number < 2; ++number) {
      const std::string prefix =
          fmt::format("DMA_{}_{}{}_", to_upper(name_of(direction)), module == Module::memory_tile ? "SEL" : "", number);
      causes.channels.at(static_cast<std::size_t>(direction)).at(number) = channel_causes(events, prefix);
    }
  }
  return causes;
}

}  // namespace

const Causes& causes_of(Generation generation, Module module) {
  static const std::vector<Causes> table = [] {
    std::vector<Causes> rows;
    for (const Generation each : all_generations) {
      for (const Module part : all_modules) rows.push_back(find_causes(each, part));
    }
    return rows;
  }();
  return table.at(static_cast<std::size_t>(generation) * all_modules.size() + static_cast<std::size_t>(module));
}

}  // namespace aieutil::sim
