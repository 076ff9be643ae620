#include "formats/status/core_dump.hpp"

#include <array>
#include <bit>

#include "arch/stream_switch.hpp"
#include "base/error.hpp"

namespace aieutil::status {
namespace {

constexpr std::uint64_t dumped_tile_bytes = 1 << 20;

/// 0 if the size is not that of a dump.
unsigned dumped_columns(const Source& source, const Geometry& geometry) {
  const std::uint64_t column_bytes = geometry.rows * dumped_tile_bytes;
  const bool fits = source.size() % column_bytes == 0 && source.size() / column_bytes <= geometry.columns;
  return fits ? static_cast<unsigned>(source.size() / column_bytes) : 0;
}

}  // namespace

CoreDump::CoreDump(SharedSource bytes, const Geometry& geometry, ArrayColumn first)
    : bytes_(std::move(bytes)),
      geometry_(geometry),
      columns_{.first = first, .width = static_cast<std::uint8_t>(dumped_columns(*bytes_, geometry))} {
  if (geometry.platform != Platform::ryzen_ai)
    throw Error("{} is the core dump of an NPU, not of a Versal board; check --board and --design", bytes_->name());
  if (columns_.width == 0 || first.value + columns_.width > geometry.columns) {
    throw Error("{} has {} bytes, but a core dump has {} MiB for each of up to {} columns; copy it again",
                bytes_->name(), bytes_->size(), geometry.rows, geometry.columns - first.value);
  }
}

std::uint32_t CoreDump::read(Tile tile, Offset offset) {
  const std::optional<PartitionColumn> column = columns_.locate(tile.column);
  std::array<char, 4> word{};
  if (!column || bytes_->read_at((std::uint64_t{column->value} * geometry_.rows + tile.row.value) * dumped_tile_bytes +
                                     offset.value,
                                 word) != word.size())
    throw Error("{} does not hold tile {}", bytes_->name(), to_string(tile));
  return std::bit_cast<std::uint32_t>(word);
}

void CoreDump::mask_write(Tile /*tile*/, Offset /*offset*/, std::uint32_t /*mask*/, std::uint32_t /*value*/) {
  throw Error("{} cannot be changed", bytes_->name());
}

Geometry dumped_array() { return find_board("npu2")->geometry; }

bool looks_like_core_dump(const SharedSource& source) {
  const Geometry geometry = dumped_array();
  if (dumped_columns(*source, geometry) == 0) return false;
  // Each switch begins with more than 16 master ports, whose registers have only these bits.
  constexpr unsigned masters = 16;
  constexpr std::uint32_t master_bits = 0xC00000FF;
  CoreDump dump(source, geometry, {});
  std::uint32_t seen = 0;
  for (const Tile tile : geometry.tiles(dump.columns())) {
    const std::uint32_t base = switch_of(geometry.generation, geometry.kind_of(tile)).base;
    for (unsigned port = 0; port < masters; ++port) seen |= dump.read(tile, Offset{base + 4 * port});
  }
  return (seen & ~master_bits) == 0 && bit(31).is_set(seen);
}

}  // namespace aieutil::status
