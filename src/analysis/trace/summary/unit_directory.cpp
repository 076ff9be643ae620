#include "analysis/trace/summary/unit_directory.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::trace {
namespace {

Unit placed_unit(const DesignedUnit& unit, unsigned shift) {
  return {.tile = tile_at(unit.column.value + shift, unit.row.value), .module = unit.module};
}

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

std::optional<CoreDesign> placed_core(std::optional<CoreDesign> core, unsigned shift) {
  if (!core) return core;
  for (CoreLink& link : core->links) {
    if (link.peer) link.peer = tile_at(link.peer->column.value + shift, link.peer->row.value);
  }
  return core;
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

Placement place(const TraceDesign& design, const SeenUnits& seen) {
  using Fit = std::pair<std::size_t, std::size_t>;  // Units found, and those among them whose packet id agrees.
  Placement placement{.shift = design.lowest_start};
  Fit best{0, 0};
  for (unsigned step = 0; step < (design.is_placed ? 1 : Geometry::most_columns); ++step) {
    const ArrayColumn shift{static_cast<std::uint8_t>((design.lowest_start.value + step) % Geometry::most_columns)};
    Fit fit{0, 0};
    for (const DesignedUnit& unit : design.units) {
      const auto found = seen.find(placed_unit(unit, shift.value));
      if (found == seen.end()) continue;
      ++fit.first;
      if (unit.packet_id == found->second) ++fit.second;
    }
    if (fit == best && fit.first != 0) placement.rivals.push_back(shift);
    if (fit <= best) continue;
    best = fit;
    placement = {.shift = shift, .units_found = fit.first};
  }
  return placement;
}

UnitDirectory::UnitDirectory(const TraceRecording& recording, const TraceDesign* design, ArrayColumn shift,
                             const Context& context, const std::vector<std::string>& slot_names)
    : context_(context), unconfigured_(setup_from_option(slot_names)) {
  std::optional<Generation> generation;
  if (context.geometry) generation = context.geometry->generation;
  for (const TracedUnit& unit : recording.units) {
    configured_[unit.unit] = {.slots = name_slots(unit.slots, generation),
                              .mode = unit.unit.module == Module::core ? unit.mode : TraceMode::event_time,
                              .metric_set = unit.metric_set,
                              .timer_resets_at_start = unit.timer_resets_at_start,
                              .timer_offset = unit.timer_offset,
                              .final_state = unit.final_state};
  }
  if (design == nullptr) return;
  for (const DesignedUnit& designed : design->units) {
    const Unit unit = placed_unit(designed, shift.value);
    configured_.try_emplace(unit, UnitSetup{.slots = name_slots(designed.slots, design->generation),
                                            .mode = designed.mode,
                                            .packet_id = designed.packet_id,
                                            .metric_set = designed.metric_set,
                                            .timer_resets_at_start = designed.timer_resets_at_start});
    configured_.at(unit).core = placed_core(designed.core, shift.value);
    kernels_[unit.tile] = designed.kernel;
  }
}

const UnitSetup& UnitDirectory::setup_of(Unit unit) const {
  const auto found = configured_.find(unit);
  return found == configured_.end() ? unconfigured_ : found->second;
}

std::string UnitDirectory::name_at(Tile tile) const {
  const std::string name = context_.name_at(tile);
  const auto kernel = kernels_.find(tile);
  return name.empty() && kernel != kernels_.end() ? kernel->second : name;
}

}  // namespace aieutil::trace
