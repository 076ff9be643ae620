#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/enum_names.hpp"
#include "base/strong.hpp"

namespace aieutil {

/// Counted from the array's west edge: what packets, logs and reports give.
using ArrayColumn = Strong<struct ArrayColumnTag, std::uint8_t>;
/// Counted from a partition's first column: what designs and the kernel's ioctls give.
using PartitionColumn = Strong<struct PartitionColumnTag, std::uint8_t>;
/// The interface row is 0.
using AbsoluteRow = Strong<struct AbsoluteRowTag, std::uint8_t>;
/// Counted from the lowest row of one kind of tile: what selectors and design metadata give.
using RelativeRow = Strong<struct RelativeRowTag, std::uint8_t>;

struct Tile {
  ArrayColumn column;
  AbsoluteRow row;

  friend constexpr auto operator<=>(const Tile&, const Tile&) = default;
  static void fields(auto& self, auto& field) {
    field("column", self.column);
    field("row", self.row);
  }
};

/// The caller has checked that both numbers are below 256.
[[nodiscard]] constexpr Tile tile_at(unsigned column, unsigned row) {
  return {ArrayColumn{static_cast<std::uint8_t>(column)}, AbsoluteRow{static_cast<std::uint8_t>(row)}};
}

/// A part of a tile with events, counters and a trace unit of its own. A core tile has the first two.
enum class Module : std::uint8_t { core, memory, memory_tile, interface };
constexpr auto enum_names(Module /*tag*/) {
  return std::to_array<std::string_view>({"core", "memory", "memory_tile", "interface"});
}
inline constexpr std::array all_modules{Module::core, Module::memory, Module::memory_tile, Module::interface};

/// One module of one tile.
struct Unit {
  Tile tile;
  Module module = Module::core;

  friend constexpr auto operator<=>(const Unit&, const Unit&) = default;
  static void fields(auto& self, auto& field) {
    Tile::fields(self.tile, field);
    field("module", self.module);
  }
};

/// The columns that one design runs in.
struct Partition {
  ArrayColumn first;
  std::uint8_t width = 0;

  [[nodiscard]] constexpr std::optional<PartitionColumn> locate(ArrayColumn column) const {
    const int offset = column.value - first.value;
    if (offset < 0 || offset >= width) return std::nullopt;
    return PartitionColumn{static_cast<std::uint8_t>(offset)};
  }
  [[nodiscard]] constexpr ArrayColumn place(PartitionColumn column) const {
    return ArrayColumn{static_cast<std::uint8_t>(first.value + column.value)};
  }

  friend constexpr bool operator==(const Partition&, const Partition&) = default;
  static void fields(auto& self, auto& field) {
    field("first_column", self.first);
    field("columns", self.width);
  }
};

/// An inclusive box of tiles.
struct TileRange {
  Tile low;
  Tile high;

  [[nodiscard]] constexpr bool contains(Tile tile) const {
    return tile.column >= low.column && tile.column <= high.column && tile.row >= low.row && tile.row <= high.row;
  }
};

/// "(10,3)".
[[nodiscard]] std::string to_string(Tile tile);
/// "(10,3) core".
[[nodiscard]] std::string to_string(Unit unit);
/// "10,3", with or without blanks and brackets of any kind.
[[nodiscard]] std::optional<Tile> parse_tile(std::string_view text);

}  // namespace aieutil
