#include "analysis/trace/summary/unit_directory.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::trace {
namespace {

std::array<SlotName, trace_slots> name_slots(const std::vector<TraceSlot>& slots,
                                             std::optional<Generation> generation) {
  std::array<SlotName, trace_slots> names;
  for (std::size_t index = 0; index < trace_slots; ++index) {
    names.at(index).name = fmt::format("slot{}", index);
    if (index >= slots.size() || slots[index].id == event_none) continue;
    const TraceSlot& slot = slots[index];
    if (generation) names.at(index).name = events_of(*generation, slot.source).name_of(slot.id);
    names.at(index).source = slot.source;
    names.at(index).label = slot.label;
    names.at(index).configured = true;
    names.at(index).keep_alive = slot.keep_alive;
  }
  return names;
}

UnitSetup setup_from(const TracedUnit& unit, std::optional<Generation> generation) {
  return {.slots = name_slots(unit.slots, generation),
          .mode = unit.unit.module == Module::core ? unit.mode : TraceMode::event_time,
          .packet_id = unit.packet_id,
          .metric_set = unit.metric_set,
          .timer_resets_at_start = unit.timer_resets_at_start,
          .timer_offset = unit.timer_offset,
          .final_state = unit.final_state};
}

UnitSetup setup_from_option(const std::vector<std::string>& slot_names) {
  if (slot_names.size() > trace_slots) {
    throw UsageError("--events names {} slots, but a trace unit has {}", slot_names.size(), trace_slots);
  }
  UnitSetup setup{.slots = name_slots({}, std::nullopt)};
  for (std::size_t index = 0; index < slot_names.size(); ++index) {
    const std::string_view name = trim(slot_names[index]);
    if (name.empty() || equal_ignoring_case(name, "NONE")) continue;
    setup.slots.at(index) = {.name = std::string(name), .configured = true};
  }
  return setup;
}

}  // namespace

UnitDirectory::UnitDirectory(const TraceRecording& recording, const Context& context,
                             const std::vector<std::string>& slot_names)
    : unconfigured_(setup_from_option(slot_names)) {
  std::optional<Generation> generation;
  if (context.geometry) generation = context.geometry->generation;
  for (const TracedUnit& unit : recording.units) configured_[unit.unit] = setup_from(unit, generation);
  if (!context.design) return;
  const Design& design = *context.design;
  for (const TracedUnit& unit : design.trace_units) {
    configured_.try_emplace({design.in_array(unit.unit.tile), unit.unit.module},
                            setup_from(unit, design.geometry.generation));
  }
  for (auto& [unit, setup] : configured_) {
    const CoreDesign* core = design.core_at(unit.tile);
    if (core == nullptr) continue;
    setup.core = *core;
    for (CoreLink& link : setup.core->links) {
      if (link.peer) link.peer = design.in_array(*link.peer);
    }
  }
}

const UnitSetup& UnitDirectory::setup_of(Unit unit) const {
  const auto found = configured_.find(unit);
  return found == configured_.end() ? unconfigured_ : found->second;
}

}  // namespace aieutil::trace
