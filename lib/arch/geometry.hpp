#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arch/coordinates.hpp"
#include "arch/field.hpp"
#include "arch/generation.hpp"
#include "base/units.hpp"

namespace aieutil {

class JsonField;

enum class TileKind : std::uint8_t { core, memory, interface };
constexpr auto enum_names(TileKind /*tag*/) { return std::to_array<std::string_view>({"core", "memory", "interface"}); }

[[nodiscard]] constexpr TileKind tile_kind_of(Module module) {
  if (module == Module::interface) return TileKind::interface;
  return module == Module::memory_tile ? TileKind::memory : TileKind::core;
}
/// Memory module before core, the order in which AMD's driver visits them.
[[nodiscard]] std::span<const Module> modules_of(TileKind kind);
/// The module that has the tile's DMA and locks.
[[nodiscard]] inline Module dma_module_of(TileKind kind) { return modules_of(kind).front(); }
/// The module that has the events of the tile's stream switch.
[[nodiscard]] inline Module switch_module_of(TileKind kind) { return modules_of(kind).back(); }

struct SplitAddress {
  std::uint64_t column = 0;
  unsigned row = 0;
  Offset offset;
};

/// The shape of an array. Row 0 is the interface row; the memory-tile rows and then the core rows follow.
struct Geometry {
  /// The widths of the column and row fields of a packet header.
  static constexpr unsigned most_columns = 128;
  static constexpr unsigned most_rows = 32;

  Generation generation = Generation::aie_ml;
  Platform platform = Platform::versal;
  std::uint8_t columns = 0;
  std::uint8_t rows = 0;
  std::uint8_t memory_rows = 0;

  [[nodiscard]] constexpr const Traits& traits() const { return traits_of(generation); }
  /// Its generation and platform. Call it only if `is_plausible`.
  [[nodiscard]] const Family& family() const;
  [[nodiscard]] constexpr bool contains(Tile tile) const {
    return tile.column.value < columns && tile.row.value < rows;
  }
  [[nodiscard]] constexpr TileKind kind_of(Tile tile) const {
    if (tile.row.value == 0) return TileKind::interface;
    return tile.row.value <= memory_rows ? TileKind::memory : TileKind::core;
  }
  [[nodiscard]] constexpr bool contains(Unit unit) const {
    return contains(unit.tile) && kind_of(unit.tile) == tile_kind_of(unit.module);
  }
  /// Nothing if the array has no such row of that kind.
  [[nodiscard]] std::optional<AbsoluteRow> absolute_row(TileKind kind, RelativeRow row) const;
  [[nodiscard]] RelativeRow relative_row(AbsoluteRow row) const;

  /// Whether AMD's driver takes this interface tile to have a DMA.
  [[nodiscard]] bool has_interface_dma(ArrayColumn column) const { return family().has_dma(column.value); }
  /// Whether that DMA is also wired to memory. On VCK190 and VEK280 some are not.
  [[nodiscard]] bool reaches_memory(ArrayColumn column) const;
  [[nodiscard]] constexpr bool memory_is_east(Tile tile) const {
    return !traits().mirrors_even_rows || tile.row.value % 2 == 1;
  }
  /// The core tiles that a core's cascade can lead to.
  [[nodiscard]] std::vector<Tile> cascade_successors(Tile tile) const;
  [[nodiscard]] std::uint32_t data_memory_bytes(TileKind kind) const;

  [[nodiscard]] constexpr unsigned column_shift() const { return traits().column_shift; }
  [[nodiscard]] constexpr unsigned row_shift() const { return traits().row_shift; }
  /// Takes apart an address that counts from a partition's first tile. The array need not have that tile.
  [[nodiscard]] constexpr SplitAddress split_address(std::uint64_t address) const {
    const auto low = static_cast<std::uint32_t>(address);
    return {.column = address >> column_shift(),
            .row = bits(row_shift(), column_shift() - row_shift()).get(low),
            .offset = Offset{bits(0, row_shift()).get(low)}};
  }
  /// Where a tile's address space begins, within its partition's.
  [[nodiscard]] constexpr std::uint64_t tile_address(PartitionColumn column, AbsoluteRow row) const {
    return std::uint64_t{column.value} << column_shift() | std::uint64_t{row.value} << row_shift();
  }
  [[nodiscard]] constexpr Partition whole_array() const { return {.first = ArrayColumn{0}, .width = columns}; }
  /// Column by column, each from the interface row up.
  [[nodiscard]] std::vector<Tile> tiles(Partition partition) const;
  [[nodiscard]] std::vector<Tile> tiles() const { return tiles(whole_array()); }
  /// False for numbers that no array could have. Check it after taking a geometry from a file.
  [[nodiscard]] bool is_plausible() const;

  friend constexpr bool operator==(const Geometry&, const Geometry&) = default;
  static void fields(auto& self, auto& field) {
    field("generation", self.generation);
    field("platform", self.platform);
    field("columns", self.columns);
    field("rows", self.rows);
    field("memory_rows", self.memory_rows);
  }
  void validate(const JsonField& field) const;
};

/// A board that `--board` can name.
struct Board {
  std::string_view name;
  /// Its part, and the boards and code names of the same array, with commas between.
  std::string_view other_names;
  std::string_view description;
  Geometry geometry;
  /// For the simulator only. A report never assumes a clock.
  Megahertz typical_clock;
  /// Bit n: the interface DMA of column n is wired to memory.
  std::uint64_t memory_columns = 0;
};

/// One for each family: that with the largest array.
[[nodiscard]] std::span<const Board> all_boards();
/// By any of its names, in any case. A part number may have its "xc" and its package. Null if unknown.
[[nodiscard]] const Board* find_board(std::string_view name);
/// "unknown board 'vek28'; choose one of: ...".
[[nodiscard]] std::string unknown_board(std::string_view name);
/// Every board's name, then all their other names.
[[nodiscard]] std::vector<std::string> board_names();
/// Null for an array of another shape.
[[nodiscard]] const Board* find_board(const Geometry& geometry);

}  // namespace aieutil
