#include "measure/staging/staging.hpp"

#include "measure/staging/register_rules.hpp"

namespace aieutil {

Staging::Staging(Geometry geometry) : geometry_(geometry) {}

Staging::Staging(Device& device, Geometry geometry, Mode mode) : device_(&device), geometry_(geometry), mode_(mode) {}

Staging::~Staging() {
  if (!reserves()) return;
  for (const Resource resource : reserved_) try_twice([&] { device_->free(resource); });
  for (const HeldBuffer buffer : changes_.holdings.buffers) try_twice([&] { device_->release_buffer(buffer.id); });
}

bool Staging::is_gated(Tile tile) {
  if (device_ == nullptr) return knows_design() && tile.row > top_rows_[tile.column];
  const auto known = gated_.find(tile);
  return known != gated_.end() ? known->second : gated_.emplace(tile, device_->is_gated(tile)).first->second;
}

std::uint32_t Staging::read(Tile tile, Offset offset) {
  const auto known = registers_.find({tile, offset});
  if (known != registers_.end()) return known->second;
  const std::uint32_t value =
      device_ != nullptr ? device_->read(tile, offset) : value_after_load(geometry_, tile, offset);
  return registers_[{tile, offset}] = value;
}

void Staging::mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) {
  if (mask == 0) return;
  const RegisterWrite write{.tile = tile, .offset = offset, .mask = mask, .value = value & mask};
  stage_undo(write);
  overlay(write);
  changes_.writes.push_back(write);
}

void Staging::on_undo(RegisterWrite write) { changes_.holdings.undo.push_back(write); }

void Staging::stage_undo(const RegisterWrite& write) {
  const WriteRule rule = write_rule(geometry_, write.tile, write.offset);
  if (rule.effect == WriteEffect::acts) return;
  const std::uint32_t before = read(write.tile, rule.state);
  if (rule.effect == WriteEffect::stores) {
    on_undo({.tile = write.tile, .offset = write.offset, .mask = write.mask, .value = before & write.mask});
    return;
  }
  const std::uint32_t changed = write.value & (rule.effect == WriteEffect::sets_bits ? ~before : before);
  if (changed != 0) on_undo({.tile = write.tile, .offset = rule.opposite, .value = changed});
}

void Staging::overlay(const RegisterWrite& write) {
  const WriteRule rule = write_rule(geometry_, write.tile, write.offset);
  if (rule.effect == WriteEffect::acts) return;
  const std::uint32_t affected = rule.effect == WriteEffect::stores ? write.mask : write.value;
  const std::uint32_t kept = read(write.tile, rule.state) & ~affected;
  registers_[{write.tile, rule.state}] = rule.effect == WriteEffect::clears_bits ? kept : kept | write.value;
}

bool Staging::in_use(Resource resource) {
  return always_taken(geometry_, resource) || registers_show_use(*this, geometry_, resource);
}

bool Staging::is_available(Resource resource) {
  const bool at_hand = !reserves() || inherited_.contains(resource) || reserved_.contains(resource);
  return at_hand && !taken_.contains(resource) && !in_use(resource);
}

void Staging::hold(Resource resource) {
  taken_.insert(resource);
  changes_.holdings.resources.push_back(resource);
}

std::optional<std::uint8_t> Staging::take(Unit unit, ResourceKind kind) {
  const std::uint8_t count = resource_count(geometry_.generation, unit.module, kind);
  const auto take_at_hand = [&](bool last_resort) -> std::optional<std::uint8_t> {
    for (Resource resource{.unit = unit, .kind = kind}; resource.index < count; ++resource.index) {
      if (is_last_resort(resource) != last_resort || !is_available(resource)) continue;
      hold(resource);
      return resource.index;
    }
    return std::nullopt;
  };
  // One that is passed over stays reserved until the end, so that the next request gets another.
  while (true) {
    if (const std::optional<std::uint8_t> index = take_at_hand(false)) return index;
    if (!reserves() || count == 0) break;
    const std::optional<Resource> resource = device_->reserve(unit, kind);
    if (!resource) break;
    reserved_.insert(*resource);
  }
  return take_at_hand(true);
}

std::optional<std::uint8_t> Staging::take_broadcast(std::span<const Unit> units) {
  const auto in_all_units = [&](std::uint8_t channel, auto&& test) {
    return std::ranges::all_of(units, [&](Unit unit) {
      return test(Resource{unit, ResourceKind::broadcast, channel});
    });
  };
  const auto hold_channel = [&](std::uint8_t channel) {
    for (const Unit unit : units) hold({unit, ResourceKind::broadcast, channel});
    return channel;
  };
  const auto channels =
      static_cast<std::uint8_t>(resource_count(geometry_.generation, Module::core, ResourceKind::broadcast));
  for (std::uint8_t channel = 0; channel < channels; ++channel) {
    if (in_all_units(channel, [&](Resource resource) { return is_available(resource); })) return hold_channel(channel);
  }
  while (const std::optional<std::uint8_t> channel = reserves() ? device_->reserve_broadcast(units) : std::nullopt) {
    for (const Unit unit : units) reserved_.insert({unit, ResourceKind::broadcast, *channel});
    if (in_all_units(*channel, [&](Resource resource) { return !in_use(resource); })) return hold_channel(*channel);
  }
  return std::nullopt;
}

BufferId Staging::create_buffer(std::uint64_t bytes) {
  const BufferId id = reserves() ? device_->create_buffer(bytes) : BufferId{planned_buffers_++};
  changes_.holdings.buffers.push_back({.id = id, .bytes = bytes});
  return id;
}

MoverBuffer Staging::create_buffer(const TraceMover& mover, std::uint64_t bytes) {
  if (!reserves()) return {.id = create_buffer(bytes)};
  const MoverBuffer buffer = movers()->create_buffer(mover, bytes);
  changes_.holdings.buffers.push_back({.id = buffer.id, .bytes = bytes});
  return buffer;
}

void Staging::write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor, BufferId buffer) {
  changes_.descriptors.push_back({.tile = tile, .index = index, .descriptor = descriptor, .buffer = buffer});
}

void Staging::replace(const Holdings& previous) {
  for (const RegisterWrite& write : previous.undo) overlay(write);
  inherited_.insert(previous.resources.begin(), previous.resources.end());
}

void Staging::respect(const Holdings& other) { taken_.insert(other.resources.begin(), other.resources.end()); }

Changes Staging::finish() {
  std::ranges::reverse(changes_.holdings.undo);
  for (const Resource resource : changes_.holdings.resources) reserved_.erase(resource);
  return std::exchange(changes_, {});
}

void try_twice(const std::function<void()>& action) noexcept {
  for (int tries = 2; tries > 0; --tries) {
    try {
      return action();
    } catch (const Error&) {
      continue;
    }
  }
}

void apply_writes(std::span<const RegisterWrite> writes, Device& device) {
  for (const RegisterWrite& write : writes) {
    if (write.mask == UINT32_MAX) {
      device.write(write.tile, write.offset, write.value);
    } else {
      device.mask_write(write.tile, write.offset, write.mask, write.value);
    }
  }
}

}  // namespace aieutil
