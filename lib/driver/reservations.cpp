#include "driver/reservations.hpp"

#include "arch/module_registers.hpp"
#include "base/error.hpp"

namespace aieutil {

bool Reservations::is_free(const Geometry& geometry, Resource resource) const {
  if (!geometry.contains(resource.unit)) throw Error("the array has no module {}", to_string(resource.unit));
  return !always_taken(geometry, resource) && !std::binary_search(held_.begin(), held_.end(), resource);
}

std::optional<Resource> Reservations::reserve(const Geometry& geometry, Unit unit, ResourceKind kind) {
  const std::uint8_t count = resource_count(geometry.generation, unit.module, kind);
  for (Resource resource{unit, kind}; resource.index < count; ++resource.index) {
    if (!is_free(geometry, resource)) continue;
    hold(resource);
    return resource;
  }
  return std::nullopt;
}

std::optional<std::uint8_t> Reservations::reserve_broadcast(const Geometry& geometry, std::span<const Unit> units) {
  for (std::uint8_t channel = 0; channel < broadcast_channels; ++channel) {
    const auto has_it = [&](Unit unit) { return is_free(geometry, {unit, ResourceKind::broadcast, channel}); };
    if (!std::ranges::all_of(units, has_it)) continue;
    for (const Unit unit : units) hold({unit, ResourceKind::broadcast, channel});
    return channel;
  }
  return std::nullopt;
}

}  // namespace aieutil
