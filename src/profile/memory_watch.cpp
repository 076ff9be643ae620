#include "base/text.hpp"
#include "profile/event_kinds.hpp"
#include "profile/wiring.hpp"

namespace aieutil::profile {
namespace {

constexpr Field whole_register = bits(0, 32);

std::uint32_t watchpoint_setting(const WatchpointFields& fields, const Watchpoint& watchpoint) {
  return fields.address.put(watchpoint.byte_address >> fields.address_shift) | fields.write_strobes.mask() |
         fields.origins.mask() | fields.read.put(watchpoint.reads) | fields.write.put(watchpoint.writes);
}

/// These registers cannot be reserved, so one that holds another setting is taken to be the application's.
bool set_if_free(Unit unit, Offset offset, std::uint32_t setting, Wiring& wiring) {
  const std::uint32_t present = wiring.staging.read(unit.tile, offset);
  if (present != 0 && present != setting) return false;
  wiring.staging.write(unit.tile, offset, setting);
  wiring.expect(unit, {offset, whole_register});
  return true;
}

}  // namespace

Armed arm(const MemoryWatch& watch, Wiring& wiring, Diagnostics& diagnostics) {
  const Unit unit = watch.unit;
  const ModuleRegisters& layout = wiring.driver.layout(unit);
  const DmaRegisters& dma = dma_of(wiring.driver.geometry().generation, wiring.driver.kind_of(unit.tile));
  const auto refuse = [&](const std::string& what, std::string_view kind) {
    diagnostics.warning(watch.origin,
                        fmt::format("{} is not watched: {} has no free {} for it", what, to_string(unit), kind));
  };
  Armed armed;
  for (unsigned index = 0; index < watch.watchpoints.size(); ++index) {
    const std::uint32_t setting = watchpoint_setting(layout.watchpoint_fields, watch.watchpoints[index]);
    if (index < layout.watchpoints && set_if_free(unit, layout.watchpoint(index), setting, wiring)) {
      armed.watchpoints |= bit(index).mask();
    } else {
      refuse(fmt::format("address {:#x}", watch.watchpoints[index].byte_address), "watchpoint");
    }
  }
  // The first generation has events for every lock, and nothing to select.
  for (unsigned index = 0; index < watch.locks.size() && dma.lock_selectors != 0; ++index) {
    const std::uint32_t setting = DmaRegisters::selected_lock.put(watch.locks[index]);
    if (index < dma.lock_selectors && set_if_free(unit, dma.lock_selection(index), setting, wiring)) {
      armed.locks |= bit(index).mask();
    } else {
      refuse(fmt::format("lock {}", watch.locks[index]), "lock selector");
    }
  }
  return armed;
}

std::optional<Obstacle> fit_to_armed(PlannedEvent& event, const Armed& armed, Generation generation) {
  const EventTable& events = events_of(generation, event.source);
  const std::optional<ArmedBy> need = armed_by(generation, events.name_of(event.id));
  if (!need) return std::nullopt;
  const bool is_lock = need->kind == Arming::lock;
  const std::uint32_t set = is_lock ? armed.locks : armed.watchpoints;
  if (need->index ? !bit(*need->index).is_set(set) : set == 0) {
    return Obstacle{.unarmed = true,
                    .reason = is_lock ? "no lock is selected for it" : "no watchpoint address is set for it"};
  }
  if (need->index) return std::nullopt;
  // A selector that was not set watches lock 0, and "equal to value" is a level that would drown the requests.
  std::uint32_t members = 0;
  for (const EventInfo& member : events.all()) {
    if (!events.is_member(member, event.id) || member.name.ends_with("EQUAL_TO_VALUE")) continue;
    const std::optional<ArmedBy> source = armed_by(generation, member.name);
    if (source && source->index && bit(*source->index).is_set(set)) members |= bit(member.bit).mask();
  }
  event.group_members = members & event.group_members.value_or(UINT32_MAX);
  return std::nullopt;
}

}  // namespace aieutil::profile
