#include "formats/compiled/addresses.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "arch/module_registers.hpp"

namespace aieutil::compiled {
namespace {

/// Where the array lies in a Versal's address space. Ryzen AI's files count from the partition.
constexpr std::uint64_t versal_array_base = std::uint64_t{0x200} << 32;

bool is_in_versal_array(const AddressedWrite& write) { return write.address >> 32 == versal_array_base >> 32; }

/// How far the writes reach, read with the shifts of every generation after the first.
struct Reach {
  bool is_versal = false;
  /// The switch of the first generation's row 1, which every route to a core passes, reads as a gap in a tile.
  bool is_first_generation = false;
  /// A core is started where only AIE2PS has a register.
  bool is_aie2ps = false;
  unsigned columns = 0;
  unsigned rows = 0;
  unsigned memory_rows = 0;
};

Reach reach_of(std::span<const AddressedWrites> parts) {
  Reach reach;
  for (const AddressedWrites& part : parts) {
    reach.is_versal = reach.is_versal || std::ranges::any_of(part.writes, is_in_versal_array);
  }
  const Geometry& later = find_board("vek280")->geometry;
  for (const AddressedWrites& part : parts) {
    for (const AddressedWrite& write : part.writes) {
      if (reach.is_versal && !is_in_versal_array(write)) continue;
      const auto [column, row, place] = later.split_address(write.address & UINT32_MAX);
      const std::uint32_t offset = place.value;
      reach.columns = std::max(reach.columns, static_cast<unsigned>(column) + 1);
      reach.rows = std::max(reach.rows, row + 1);
      reach.is_first_generation = reach.is_first_generation || (row % 8 == 0 && offset >> 12 == 0x7F);
      reach.is_aie2ps |= row > later.memory_rows && offset == core_registers_of(Generation::aie2ps).control.value;
      // Only a memory tile has its DMA, switch and locks this high.
      if (offset >= 0xA0000 && offset < 0xD0000) reach.memory_rows = std::max(reach.memory_rows, row);
    }
  }
  return reach;
}

}  // namespace

std::optional<RegisterPlace> place_of(const Geometry& geometry, std::uint64_t address, std::uint64_t words) {
  const auto [column, row, offset] = geometry.split_address(address);
  if (column >= geometry.columns || row >= geometry.rows ||
      offset.value + 4 * words > std::uint64_t{1} << geometry.row_shift()) {
    return std::nullopt;
  }
  return RegisterPlace{.tile = tile_at(static_cast<unsigned>(column), row), .offset = offset};
}

std::string outside_array(const Geometry& geometry, std::uint64_t address) {
  const auto [column, row, offset] = geometry.split_address(address);
  if (place_of(geometry, address, 0)) {
    return fmt::format("the block at address {:#x} runs past the end of tile ({},{})", address, column, row);
  }
  return fmt::format("address {:#x} is in tile ({},{}), and the array has {} columns and {} rows", address, column, row,
                     geometry.columns, geometry.rows);
}

InferredArray infer_array(std::span<const AddressedWrites> parts, unsigned least_columns) {
  const Reach reach = reach_of(parts);
  if (!reach.is_versal) {
    const Geometry& smaller = find_board("npu1")->geometry;
    if (std::max(reach.columns, least_columns) > smaller.columns) return {.geometry = find_board("npu2")->geometry};
    return {.geometry = smaller, .generation_is_known = false};
  }
  if (reach.is_aie2ps) return {.geometry = find_board("vek385")->geometry};
  if (reach.is_first_generation) return {.geometry = find_board("vck190")->geometry};
  Geometry geometry = find_board("vek280")->geometry;
  if (reach.memory_rows == 1) {
    // One of the smaller parts. The files tell only how much of it they touch.
    geometry.memory_rows = 1;
    geometry.columns = static_cast<std::uint8_t>(reach.columns);
    geometry.rows = static_cast<std::uint8_t>(std::max(reach.rows, 3U));
  }
  return {.geometry = geometry};
}

Configuration to_configuration(AddressedWrites part, const Geometry& geometry) {
  const bool on_versal = geometry.platform == Platform::versal;
  Configuration configuration{.name = std::move(part.name)};
  configuration.writes.reserve(part.writes.size());
  for (AddressedWrite& next : part.writes) {
    if (!on_versal && is_in_versal_array(next)) {
      fail_at(part.file, next.file_offset, "this configures a Versal, and the array is a Ryzen AI");
    }
    if (on_versal && !is_in_versal_array(next)) continue;
    const std::uint64_t address = next.address - (on_versal ? versal_array_base : 0);
    const auto place = place_of(geometry, address, next.write.words.size() + next.write.unknown_words);
    if (!place) {
      fail_at(part.file, next.file_offset, outside_array(geometry, address) + "; it is damaged or for another array");
    }
    next.write.tile = place->tile;
    next.write.offset = place->offset;
    configuration.writes.push_back(std::move(next.write));
  }
  return configuration;
}

}  // namespace aieutil::compiled
