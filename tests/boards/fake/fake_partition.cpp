#include "boards/fake/fake_partition.hpp"

#include <algorithm>

#include "driver/trace_mover.hpp"
#include "measure/staging/register_rules.hpp"

namespace aieutil::testing {
namespace {

struct ProtectedRange {
  TileKind kind;
  std::uint32_t first;
  std::uint32_t last;
};

// The registers that the AI Engine driver lets no one write.
constexpr auto aie_protected = std::to_array<ProtectedRange>({{TileKind::interface, 0x1D000, 0x1D13C},
                                                              {TileKind::interface, 0x1E020, 0x1E020},
                                                              {TileKind::interface, 0x15000, 0x15010},
                                                              {TileKind::interface, 0x3450C, 0x3450C},
                                                              {TileKind::interface, 0x35000, 0x35050},
                                                              {TileKind::interface, 0x36000, 0x3604C},
                                                              {TileKind::core, 0x34510, 0x34510},
                                                              {TileKind::core, 0x14514, 0x14514},
                                                              {TileKind::core, 0x36030, 0x36040}});
constexpr auto aie_ml_protected = std::to_array<ProtectedRange>({{TileKind::interface, 0x1D000, 0x1D1FC},
                                                                 {TileKind::interface, 0x1E020, 0x1E020},
                                                                 {TileKind::interface, 0x15000, 0x15010},
                                                                 {TileKind::interface, 0x3450C, 0x3450C},
                                                                 {TileKind::interface, 0x35000, 0x35050},
                                                                 {TileKind::interface, 0x36000, 0x36030},
                                                                 {TileKind::interface, 0xFFF00, 0xFFF28},
                                                                 {TileKind::core, 0x34510, 0x34510},
                                                                 {TileKind::core, 0x14514, 0x14514},
                                                                 {TileKind::core, 0x36030, 0x36030},
                                                                 {TileKind::core, 0x36070, 0x36070},
                                                                 {TileKind::core, 0x16010, 0x16010},
                                                                 {TileKind::core, 0x60000, 0x60010},
                                                                 {TileKind::memory, 0x94518, 0x94518},
                                                                 {TileKind::memory, 0x96030, 0x96048},
                                                                 {TileKind::memory, 0xFFF00, 0xFFF10}});

constexpr auto aie2ps_protected = std::to_array<ProtectedRange>({{TileKind::interface, 0x9000, 0x92EC},
                                                                 {TileKind::interface, 0x35000, 0x35050},
                                                                 {TileKind::interface, 0x36000, 0x36000},
                                                                 {TileKind::interface, 0x7FF10, 0x7FF40},
                                                                 {TileKind::core, 0x34510, 0x34510},
                                                                 {TileKind::core, 0x14514, 0x14514},
                                                                 {TileKind::core, 0x36070, 0x36070},
                                                                 {TileKind::core, 0x16010, 0x16010},
                                                                 {TileKind::core, 0x60010, 0x60020},
                                                                 {TileKind::memory, 0x94518, 0x94518},
                                                                 {TileKind::memory, 0x96048, 0x96048},
                                                                 {TileKind::memory, 0xFFF20, 0xFFF20}});

bool is_protected(const Geometry& geometry, Tile tile, Offset offset) {
  const auto covers = [&](const ProtectedRange& range) {
    return range.kind == geometry.kind_of(tile) && offset.value >= range.first && offset.value <= range.last;
  };
  if (geometry.generation == Generation::aie2ps) return std::ranges::any_of(aie2ps_protected, covers);
  return geometry.generation == Generation::aie ? std::ranges::any_of(aie_protected, covers)
                                                : std::ranges::any_of(aie_ml_protected, covers);
}

/// They gate, reset or re-clock the design, or give away the compiler's reservations.
constexpr auto never_issued = std::to_array<std::uint32_t>(
    {0x4010410F, 0x40104103, 0x40204103, 0x4104, 0x4105, 0x4010411B, 0x40084112, 0x40104116});

}  // namespace

FakePartition::FakePartition(FakeKernel& kernel, std::unique_ptr<sim::Simulator> silicon)
    : kernel_(kernel), silicon_(std::move(silicon)), geometry_(*silicon_->info().geometry) {}

std::optional<std::pair<Tile, Offset>> FakePartition::locate(std::uint64_t address, std::size_t bytes) {
  const bool first_generation = geometry_.generation == Generation::aie;
  const unsigned row_shift = first_generation ? 18 : 20;
  const std::uint64_t column = address >> (first_generation ? 23U : 25U);
  const std::uint64_t row = address >> row_shift & 31U;
  const std::uint64_t offset = address % (std::uint64_t{1} << row_shift);
  if (column >= geometry_.columns || row >= geometry_.rows || (offset | bytes) % 4 != 0) return std::nullopt;
  const Tile tile = tile_at(static_cast<unsigned>(column), static_cast<unsigned>(row));
  if (offset + bytes > std::uint64_t{1} << row_shift) return std::nullopt;
  if (silicon_->is_gated(tile)) {
    kernel_.log(fmt::format("aie aiepart_0_{}: Tile({},{}) is gated.", geometry_.columns, column, row));
    return std::nullopt;
  }
  return std::pair{tile, Offset{static_cast<std::uint32_t>(offset)}};
}

SystemResult FakePartition::read_at(std::uint64_t offset, std::span<char> bytes) {
  const auto place = locate(offset, bytes.size());
  if (!place) return failure(EINVAL);
  const auto [tile, address] = *place;
  const DeviceStep step(*silicon_);
  if (address.value < geometry_.data_memory_bytes(geometry_.kind_of(tile))) {
    silicon_->read_memory(tile, address, bytes);
  } else {
    if (bytes.size() != 4) kernel_.violations.emplace_back("registers were read in bulk");
    UserMemory{reinterpret_cast<std::uintptr_t>(bytes.data())}.put(0, silicon_->read(tile, address));
  }
  return {.value = std::ssize(bytes)};
}

SystemResult FakePartition::ioctl(std::uint32_t request, UserMemory argument) {
  try {
    const DeviceStep step(*silicon_);
    const SystemResult result = dispatch(request, argument);
    publish_buffers();
    return result;
  } catch (const Error& error) {
    kernel_.violations.push_back(fmt::format("the kernel let through what the silicon refused: {}", error.what()));
    return failure(EIO);
  }
}

SystemResult FakePartition::dispatch(std::uint32_t request, UserMemory argument) {
  switch (request) {
    case 0xC0284108: return write_register(argument);
    case 0xC0104111: return run_transaction(argument);
    case 0x8004410A: return attach(static_cast<int>(argument.address));
    case 0x8004410B: return detach(static_cast<int>(argument.address));
    case 0x40184110: return set_descriptor(argument);
    case 0x40204114: return reserve(argument);
    case 0x40184119: return reserve_broadcast(argument);
    case 0x40184118: argument.put(16, static_cast<std::uint32_t>(free_resources(argument).size())); return {};
    case 0x40104117: {
      const std::optional<Resource> resource = resource_at(argument);
      return resource && reservations.erase(*resource) != 0 ? SystemResult{} : failure(EINVAL);
    }
    default:
      const bool harmful = std::ranges::count(never_issued, request) != 0;
      kernel_.violations.push_back(
          fmt::format("{} ioctl {:#x} on a partition", harmful ? "harmful" : "unknown", request));
      return failure(EINVAL);
  }
}

SystemResult FakePartition::write_register(UserMemory argument) {
  const auto place = locate(argument.get<std::uint64_t>(8), 4);
  if (argument.get(0) != 0 || !place || is_protected(geometry_, place->first, place->second)) return failure(EINVAL);
  const auto [tile, offset] = *place;
  const WriteRule rule = write_rule(geometry_, tile, offset);
  if (rule.effect != WriteEffect::acts && !first_values_.contains({tile, rule.state})) {
    first_values_[{tile, rule.state}] = silicon_->read(tile, rule.state);
  }
  const std::uint32_t mask = argument.get(4);
  const std::uint32_t value = argument.get(16);
  silicon_->write(tile, offset, mask == 0 ? value : (silicon_->read(tile, offset) & ~mask) | (value & mask));
  return {};
}

SystemResult FakePartition::run_transaction(UserMemory argument) {
  for (std::size_t index = 0; index < argument.get(0); ++index) {
    const SystemResult result = write_register({argument.pointer(8).address + 40 * index});
    if (!result) return result;
  }
  return {};
}

std::vector<std::string> FakePartition::changed_registers() {
  const DeviceStep step(*silicon_);
  std::vector<std::string> changed;
  for (const auto& [place, first] : first_values_) {
    const std::uint32_t now = silicon_->read(place.first, place.second);
    if (now == first) continue;
    changed.push_back(fmt::format("{} {:#x}: {:#x} -> {:#x}", to_string(place.first), place.second.value, first, now));
  }
  return changed;
}

SystemResult FakePartition::attach(int descriptor) {
  const SharedFile buffer = kernel_.file_of(descriptor);
  if (!buffer || buffer->memory().empty()) return failure(EBADF);
  if (buffer->memory().front() != 0) kernel_.violations.emplace_back("a buffer was attached without being zeroed");
  Attachment& attachment = attached_[buffer];
  if (attachment.references++ != 0) return {};
  const MoverBuffer made = silicon_->movers()->create_buffer({}, buffer->memory().size());
  attachment.on_silicon = made.id;
  attachment.address = made.address;
  return {};
}

std::optional<std::uint64_t> FakePartition::address_on_silicon(const SharedFile& buffer) {
  const auto found = attached_.find(buffer);
  if (found == attached_.end()) return std::nullopt;
  found->second.starts.insert(0);
  return found->second.address;
}

SystemResult FakePartition::detach(int descriptor) {
  const auto found = attached_.find(kernel_.file_of(descriptor));
  if (found == attached_.end()) return failure(EINVAL);
  if (--found->second.references != 0) return {};
  silicon_->release_buffer(found->second.on_silicon);
  attached_.erase(found);
  return {};
}

SystemResult FakePartition::set_descriptor(UserMemory argument) {
  const auto found = attached_.find(kernel_.file_of(argument.get<int>(16)));
  const unsigned column = argument.get(8);
  const unsigned index = argument.get(20);
  const bool is_gen2 = geometry_.generation == Generation::aie2ps;
  if (found == attached_.end() || (column % 4 < 2 && !is_gen2) || argument.get(12) != 0 || index >= 16)
    return failure(EINVAL);
  const bool first_generation = geometry_.generation == Generation::aie;
  DescriptorWords words{};
  for (std::size_t word = 0; word < (first_generation ? 5U : 8U); ++word)
    words.at(word) = argument.pointer(0).get(4 * word);
  for (std::size_t word = 8; is_gen2 && word < 12; ++word) {
    if (argument.pointer(0).get(4 * word) != 0) kernel_.violations.emplace_back("a descriptor ends in stray bytes");
  }
  const std::uint64_t offset = words[first_generation ? 0 : 1];
  const std::uint64_t length = words[first_generation ? 1 : 0];
  // The driver compares words with bytes, so it lets most overruns through.
  if (length == 0 || offset + length >= found->first->memory().size()) return failure(EINVAL);
  found->second.starts.insert(offset);
  silicon_->write_descriptor(tile_at(column, 0), static_cast<std::uint8_t>(index),
                             decode_descriptor(geometry_.generation, TileKind::interface, words),
                             found->second.on_silicon);
  return {};
}

void FakePartition::publish_buffers() {
  for (const auto& [buffer, attachment] : attached_) {
    const SharedSource written = silicon_->open_buffer(attachment.on_silicon);
    const std::span<char> memory = buffer->memory();
    // A DMA fills without gaps, so the first stretch of zeros ends each copy.
    static const std::string zeros(1024, '\0');
    for (std::size_t at : attachment.starts) {
      for (bool more = true; more && at < memory.size(); at += zeros.size()) {
        const std::size_t count = written->read_at(at, memory.subspan(at, std::min(zeros.size(), memory.size() - at)));
        more = std::memcmp(&memory[at], zeros.data(), count) != 0;
      }
    }
  }
}

std::optional<Unit> FakePartition::unit_at(unsigned column, unsigned row, unsigned module) const {
  if (column >= geometry_.columns || row >= geometry_.rows || module > 2) return std::nullopt;
  const Tile tile = tile_at(column, row);
  const Module memory = geometry_.kind_of(tile) == TileKind::memory ? Module::memory_tile : Module::memory;
  const Unit unit{.tile = tile, .module = std::array{memory, Module::core, Module::interface}.at(module)};
  return geometry_.contains(unit) ? std::optional(unit) : std::nullopt;
}

std::optional<Resource> FakePartition::resource_at(UserMemory record) const {
  const std::optional<Unit> unit = unit_at(record.get<std::uint8_t>(1), record.get<std::uint8_t>(0), record.get(4));
  if (!unit) return std::nullopt;
  return Resource{*unit, static_cast<ResourceKind>(record.get(8)), static_cast<std::uint8_t>(record.get(12))};
}

std::vector<Resource> FakePartition::free_resources(UserMemory request) const {
  const std::optional<Unit> unit = unit_at(request.get(0), request.get(4), request.get(8));
  if (!unit) throw Error("a resource of a module that the array lacks");
  std::vector<Resource> free;
  Resource resource{.unit = *unit, .kind = static_cast<ResourceKind>(request.get(12))};
  for (; resource.index < resource_count(geometry_.generation, unit->module, resource.kind); ++resource.index) {
    if (!static_reservations.contains(resource) && !reservations.contains(resource)) free.push_back(resource);
  }
  return free;
}

SystemResult FakePartition::reserve(UserMemory argument) {
  const std::vector<Resource> free = free_resources(argument);
  if (free.size() < argument.get(16)) {
    kernel_.violations.emplace_back("a request that had to fail left a complaint in the log");
    return failure(EINVAL);
  }
  for (std::size_t index = 0; index < argument.get(16); ++index) {
    const UserMemory record{argument.pointer(24).address + 16 * index};
    record.put<std::uint8_t>(0, free[index].unit.tile.row.value);
    record.put<std::uint8_t>(1, free[index].unit.tile.column.value);
    record.put(4, argument.get(8));
    record.put(8, argument.get(12));
    record.put(12, free[index].index);
    reservations.insert(free[index]);
  }
  return {};
}

SystemResult FakePartition::reserve_broadcast(UserMemory argument) {
  if (argument.get(12) != 0 || argument.get(16) != 0xFFFFFFFF) throw Error("a broadcast request of an unexpected form");
  std::vector<Resource> wanted;
  const auto record = [&](std::size_t index) { return UserMemory{argument.pointer(0).address + 16 * index}; };
  for (std::size_t index = 0; index < argument.get(8); ++index) {
    const std::optional<Resource> resource = resource_at(record(index));
    if (!resource || resource->kind != ResourceKind::broadcast) throw Error("a broadcast request with a bad record");
    wanted.push_back(*resource);
  }
  const auto is_taken = [&](Resource resource) {
    return static_reservations.contains(resource) || reservations.contains(resource);
  };
  for (std::uint8_t channel = 0; channel < 16; ++channel) {
    for (Resource& resource : wanted) resource.index = channel;
    if (std::ranges::any_of(wanted, is_taken)) continue;
    reservations.insert(wanted.begin(), wanted.end());
    for (std::size_t index = 0; index < wanted.size(); ++index) record(index).put(12, channel);
    return {};
  }
  return failure(EINVAL);
}

}  // namespace aieutil::testing
