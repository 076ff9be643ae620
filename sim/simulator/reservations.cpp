#include "sim/simulator/reservations.hpp"

#include <algorithm>

#include "arch/module_registers.hpp"
#include "sim/compiler/platform.hpp"

namespace aieutil::sim {

void Simulator::Reservations::require_unit(Unit unit) const {
  if (!geometry_.contains(unit)) throw Error("the array has no module {}", to_string(unit));
}

bool Simulator::Reservations::is_free(Resource resource) const {
  return !is_taken_by_platform(geometry_, resource) && !std::binary_search(held_.begin(), held_.end(), resource);
}

void Simulator::Reservations::hold(Resource resource) {
  const auto place = std::lower_bound(held_.begin(), held_.end(), resource);
  if (place == held_.end() || *place != resource) held_.insert(place, resource);
}

std::optional<Resource> Simulator::Reservations::reserve(Unit unit, ResourceKind kind) {
  require_unit(unit);
  for (Resource resource{unit, kind}; resource.index < resource_count(geometry_.generation, unit.module, kind);
       ++resource.index) {
    if (!is_free(resource)) continue;
    hold(resource);
    return resource;
  }
  return std::nullopt;
}

std::optional<std::uint8_t> Simulator::Reservations::reserve_broadcast(std::span<const Unit> units) {
  for (const Unit unit : units) require_unit(unit);
  for (std::uint8_t channel = 0; channel < broadcast_channels; ++channel) {
    if (!std::ranges::all_of(units, [&](Unit unit) { return is_free({unit, ResourceKind::broadcast, channel}); }))
      continue;
    for (const Unit unit : units) hold({unit, ResourceKind::broadcast, channel});
    return channel;
  }
  return std::nullopt;
}

void Simulator::Reservations::free(Resource resource) {
  const auto found = std::lower_bound(held_.begin(), held_.end(), resource);
  if (found == held_.end() || *found != resource) {
    throw Error("{} {} of {} is not reserved", name_of(resource.kind), resource.index, to_string(resource.unit));
  }
  held_.erase(found);
}

}  // namespace aieutil::sim
