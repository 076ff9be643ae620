#include "boards/partition_file.hpp"

#include "boards/versal_abi.hpp"

namespace aieutil::boards {
namespace {

std::uint32_t kernel_module_number(Module module) {
  if (module == Module::interface) return 2;
  return module == Module::core ? 1 : 0;
}

abi::ResourceRecord resource_record(PartitionColumn column, Resource resource) {
  return {.row = resource.unit.tile.row.value,
          .column = column.value,
          .module = kernel_module_number(resource.unit.module),
          .kind = static_cast<std::uint32_t>(resource.kind),
          .index = resource.index};
}

}  // namespace

PartitionColumn PartitionFile::column_of(Tile tile) const {
  const std::optional<PartitionColumn> column = partition_.locate(tile.column);
  if (!column || !geometry_.contains(tile)) throw Error("tile {} is not in the loaded partition", to_string(tile));
  return *column;
}

std::uint64_t PartitionFile::address_of(Tile tile, Offset offset, std::size_t bytes) const {
  // The kernel would take such an offset for the next tile's.
  if (offset.value + bytes > std::uint64_t{1} << geometry_.row_shift()) {
    throw Error("address {:#x} lies beyond tile {}", offset.value, to_string(tile));
  }
  return geometry_.tile_address(column_of(tile), tile.row) + offset.value;
}

void PartitionFile::read(Tile tile, Offset offset, std::span<char> words) const {
  const SystemResult count = file_.kernel().read_at(file_.get(), address_of(tile, offset, words.size()), words);
  if (count.value == std::ssize(words)) return;
  throw system_error(fmt::format("cannot read {:#x} of tile {}{}", offset.value, to_string(tile),
                                 count.error == EINVAL ? ", which may be clock-gated" : ""),
                     count ? EIO : count.error);
}

void PartitionFile::mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) const {
  if (mask == 0) return;
  // A mask of all bits would make the kernel read the register first, which some registers do not allow.
  abi::RegisterWrite write{
      .mask = mask == UINT32_MAX ? 0 : mask, .address = address_of(tile, offset, 4), .value = value & mask};
  const SystemResult result = file_.call(abi::write_register, write);
  if (result) return;
  throw system_error(fmt::format("cannot write {:#x} of tile {}{}", offset.value, to_string(tile),
                                 result.error == EINVAL ? ", which is clock-gated or protected by the kernel" : ""),
                     result.error);
}

std::optional<Resource> PartitionFile::reserve(Unit unit, ResourceKind kind) const {
  const auto check = [&](SystemResult result) {
    if (!result)
      throw system_error(fmt::format("cannot reserve a {} in {}", name_of(kind), to_string(unit)), result.error);
  };
  abi::ResourceRequest request{.column = column_of(unit.tile).value,
                               .row = unit.tile.row.value,
                               .module = kernel_module_number(unit.module),
                               .kind = static_cast<std::uint32_t>(kind)};
  // Asking first tells "none left" from a failure, and keeps a complaint out of the kernel log.
  check(file_.call(abi::count_free_resources, request));
  if (request.count == 0) return std::nullopt;
  request.count = 1;
  abi::ResourceRecord granted{};
  abi::ResourceReservation reservation{.request = request, .results = user_pointer(&granted)};
  check(file_.call(abi::reserve_resources, reservation));
  return Resource{.unit = unit, .kind = kind, .index = static_cast<std::uint8_t>(granted.index)};
}

std::optional<std::uint8_t> PartitionFile::reserve_broadcast(std::span<const Unit> units) const {
  if (units.empty()) return std::nullopt;
  std::vector<abi::ResourceRecord> records;
  for (const Unit unit : units) {
    records.push_back(resource_record(column_of(unit.tile), {.unit = unit, .kind = ResourceKind::broadcast}));
  }
  abi::BroadcastReservation reservation{.resources = user_pointer(records.data()),
                                        .count = static_cast<std::uint32_t>(records.size()),
                                        .channel = abi::any_channel};
  const SystemResult result = file_.call(abi::reserve_broadcast, reservation);
  if (result.error == EINVAL || result.error == EBUSY) return std::nullopt;
  if (!result) throw system_error("cannot reserve a broadcast channel", result.error);
  return static_cast<std::uint8_t>(records.front().index);
}

void PartitionFile::free(Resource resource) const {
  abi::ResourceRecord record = resource_record(column_of(resource.unit.tile), resource);
  const SystemResult result = file_.call(abi::free_resource, record);
  // EINVAL means that it is not held, as after a clean-up that was cut short.
  if (result || result.error == EINVAL) return;
  throw system_error(
      fmt::format("cannot free {} {} of {}", name_of(resource.kind), resource.index, to_string(resource.unit)),
      result.error);
}

void PartitionFile::attach(const KernelFile& buffer) const {
  const SystemResult result =
      file_.kernel().ioctl(file_.get(), abi::attach_buffer, static_cast<unsigned>(buffer.get()));
  if (!result) throw system_error("cannot attach the trace buffer to the array", result.error);
}

void PartitionFile::detach(const KernelFile& buffer) const {
  const SystemResult result =
      file_.kernel().ioctl(file_.get(), abi::detach_buffer, static_cast<unsigned>(buffer.get()));
  if (!result && result.error != EINVAL) throw system_error("cannot detach the trace buffer", result.error);
}

void PartitionFile::write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor,
                                     const KernelFile& buffer) const {
  // The kernel copies all that lies between two descriptors, which on AIE2PS is 48 bytes.
  std::array<std::uint32_t, 12> words{};
  std::ranges::copy(encode_descriptor(geometry_.generation, TileKind::interface, descriptor), words.begin());
  abi::InterfaceDescriptor argument{.words = user_pointer(words.data()),
                                    .column = column_of(tile).value,
                                    .row = tile.row.value,
                                    .buffer = buffer.get(),
                                    .index = index};
  const SystemResult result = file_.call(abi::set_interface_descriptor, argument);
  if (!result)
    throw system_error(fmt::format("cannot set descriptor {} of tile {}", index, to_string(tile)), result.error);
}

}  // namespace aieutil::boards
