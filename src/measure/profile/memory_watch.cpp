#include <algorithm>

#include "arch/event_meaning.hpp"
#include "measure/profile/counter_stager.hpp"
#include "model/event_list.hpp"

namespace aieutil::profile {
namespace {

std::uint32_t watchpoint_setting(const WatchpointFields& fields, const Watchpoint& watchpoint) {
  return fields.address.put(watchpoint.byte_address >> fields.address_shift) | fields.write_strobes.mask() |
         fields.origins.mask() | fields.read.put(watchpoint.reads) | fields.write.put(watchpoint.writes);
}

/// These registers cannot be reserved, so one that holds another setting is taken to be the application's. Their
/// group event would mix its hits with ours, so all are set or none. Returns how many were.
std::size_t set_all(const MemoryWatch& watch, const std::vector<RegisterWrite>& settings, unsigned available,
                    std::string_view kind, CounterStager& stager, Diagnostics& diagnostics) {
  const auto is_free = [&](const RegisterWrite& setting) {
    const std::uint32_t present = stager.staging.read(setting.tile, setting.offset) & setting.mask;
    return present == 0 || present == setting.value;
  };
  if (settings.size() > available || !std::ranges::all_of(settings, is_free)) {
    diagnostics.warning(watch.origin, fmt::format("the {} of {} stay not armed: too few of them are free", kind,
                                                  to_string(watch.unit)));
    return 0;
  }
  for (const RegisterWrite& setting : settings) {
    stager.staging.mask_write(setting.tile, setting.offset, setting.mask, setting.value);
    stager.expect(watch.unit, {setting.offset, bits(0, 32)});
  }
  return settings.size();
}

}  // namespace

Armed arm(const MemoryWatch& watch, CounterStager& stager, Diagnostics& diagnostics) {
  const Tile tile = watch.unit.tile;
  const ModuleRegisters& layout = stager.driver.layout(watch.unit);
  const DmaRegisters& dma = stager.driver.dma(tile);
  std::vector<RegisterWrite> watchpoints;
  watchpoints.reserve(watch.watchpoints.size());
  for (unsigned index = 0; index < watch.watchpoints.size(); ++index) {
    watchpoints.push_back({.tile = tile,
                           .offset = layout.watchpoint(index),
                           .value = watchpoint_setting(layout.watchpoint_fields, watch.watchpoints[index])});
  }
  std::vector<RegisterWrite> locks;
  locks.reserve(watch.locks.size());
  for (unsigned index = 0; index < watch.locks.size(); ++index) {
    // The register's other field, the value for an EQUAL_TO_VALUE event, is not 0 after a reset.
    locks.push_back({.tile = tile,
                     .offset = dma.lock_selection(index),
                     .mask = DmaRegisters::selected_lock.mask(),
                     .value = DmaRegisters::selected_lock.put(watch.locks[index])});
  }
  return {.watchpoints = set_all(watch, watchpoints, layout.watchpoints, "watchpoints", stager, diagnostics),
          .locks = set_all(watch, locks, dma.lock_selectors, "lock selectors", stager, diagnostics)};
}

std::optional<Obstacle> check_armed(const PlannedEvent& event, const Armed& armed, Generation generation) {
  const EventMeaning meaning = meaning_of(plan::watched_name(event, generation));
  const bool is_lock = meaning.kind == EventKind::lock;
  if (!meaning.needs_arming(generation) || meaning.index.value_or(0) < (is_lock ? armed.locks : armed.watchpoints))
    return std::nullopt;
  Obstacle unarmed{.unarmed = true, .reason = is_lock ? "no lock is selected" : "no address is watched"};
  if (event.source != Module::interface) {
    unarmed.reason +=
        fmt::format("; choose some with tile_based_{}_{}",
                    event.source == Module::memory ? "aie_memory" : "memory_tile", is_lock ? "locks" : "watchpoints");
  }
  return unarmed;
}

}  // namespace aieutil::profile
