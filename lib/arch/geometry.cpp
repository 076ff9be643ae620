#include "arch/geometry.hpp"

#include <algorithm>
#include <initializer_list>

#include "base/error.hpp"
#include "base/json_field.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil {
namespace {

constexpr std::uint64_t column_set(std::initializer_list<unsigned> columns) {
  std::uint64_t set = 0;
  for (const unsigned column : columns) set |= std::uint64_t{1} << column;
  return set;
}

/// How many boards at the end of the table are not the largest of their family.
constexpr std::size_t smaller_parts = 1;
constexpr std::array known_boards{
    Board{.name = "vck190",
          .other_names = "vc1902,vck5000",
          .description = "Versal VC1902, AIE",
          .geometry = {.generation = Generation::aie, .columns = 50, .rows = 9, .memory_rows = 0},
          .typical_clock = Megahertz{1250},
          .memory_columns = column_set({2, 3, 6, 7, 10, 11, 18, 19, 26, 27, 34, 35, 42, 43, 46, 47})},
    Board{.name = "vek280",
          .other_names = "ve2802,vc2802,v70",
          .description = "Versal VE2802, AIE-ML",
          .geometry = {.generation = Generation::aie_ml, .columns = 38, .rows = 11, .memory_rows = 2},
          .typical_clock = Megahertz{1250},
          .memory_columns = column_set({2, 3, 6, 7, 14, 15, 22, 23, 30, 31, 34, 35})},
    Board{.name = "npu1",
          .other_names = "phoenix,hawk-point,xdna1",
          .description = "Ryzen AI Phoenix and Hawk Point, AIE-ML",
          .geometry = {.generation = Generation::aie_ml,
                       .platform = Platform::ryzen_ai,
                       .columns = 5,
                       .rows = 6,
                       .memory_rows = 1},
          .typical_clock = Megahertz{1024},
          .memory_columns = column_set({1, 2, 3, 4})},
    Board{.name = "npu2",
          .other_names = "strix,strix-point,strix-halo,krackan,krackan-point,npu4,npu5,npu6,xdna2",
          .description = "Ryzen AI Strix, Strix Halo and Krackan, AIE2P",
          .geometry = {.generation = Generation::aie2p,
                       .platform = Platform::ryzen_ai,
                       .columns = 8,
                       .rows = 6,
                       .memory_rows = 1},
          .typical_clock = Megahertz{1800},
          .memory_columns = column_set({0, 1, 2, 3, 4, 5, 6, 7})},
    Board{.name = "vek385",
          .other_names = "2ve3858,ve3858",
          .description = "Versal 2VE3858, AIE2PS (AIE-ML v2)",
          .geometry = {.generation = Generation::aie2ps, .columns = 36, .rows = 7, .memory_rows = 2},
          .typical_clock = Megahertz{1250},
          .memory_columns = (std::uint64_t{1} << 36) - 1},
    Board{.name = "ve2302",
          .other_names = "vd100",
          .description = "Versal VE2302, AIE-ML",
          .geometry = {.generation = Generation::aie_ml, .columns = 17, .rows = 4, .memory_rows = 1},
          .typical_clock = Megahertz{1000},
          .memory_columns = column_set({2, 3, 6, 7, 10, 11})},
};

/// "xcve2802-vsvh1760-2MP-e-S" gives "ve2802", and "Strix Halo" "strixhalo".
std::string plain_board_name(std::string_view name) {
  std::string plain = to_lower(trim(name));
  if (plain.starts_with("xc")) plain = plain.substr(2, plain.find('-', 2) - 2);
  std::erase_if(plain, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
  return plain;
}

unsigned first_row_of(const Geometry& geometry, TileKind kind) {
  if (kind == TileKind::interface) return 0;
  return kind == TileKind::memory ? 1U : 1U + geometry.memory_rows;
}

}  // namespace

std::span<const Module> modules_of(TileKind kind) {
  static constexpr std::array modules{Module::memory, Module::core, Module::memory_tile, Module::interface};
  if (kind == TileKind::core) return std::span(modules).first(2);
  return std::span(modules).subspan(kind == TileKind::memory ? 2 : 3, 1);
}

std::optional<AbsoluteRow> Geometry::absolute_row(TileKind kind, RelativeRow row) const {
  const unsigned absolute = first_row_of(*this, kind) + row.value;
  if (absolute >= rows || kind_of(tile_at(0, absolute)) != kind) return std::nullopt;
  return tile_at(0, absolute).row;
}

RelativeRow Geometry::relative_row(AbsoluteRow row) const {
  return RelativeRow{static_cast<std::uint8_t>(row.value - first_row_of(*this, kind_of({.row = row})))};
}

const Family& Geometry::family() const {
  const Family* found = find_family(generation, platform);
  if (found == nullptr) throw Error("no {} part has an {} array", name_of(platform), name_of(generation));
  return *found;
}

std::vector<Tile> Geometry::tiles(Partition partition) const {
  std::vector<Tile> all;
  all.reserve(std::size_t{partition.width} * rows);
  for (unsigned column = 0; column < partition.width; ++column) {
    for (unsigned row = 0; row < rows; ++row) all.push_back(tile_at(partition.first.value + column, row));
  }
  return all;
}

std::vector<Tile> Geometry::cascade_successors(Tile tile) const {
  const unsigned column = tile.column.value;
  const unsigned row = tile.row.value;
  std::vector<Tile> tiles{tile_at(column + 1, row), tile_at(column, row - 1)};
  if (traits().mirrors_even_rows) {
    const bool turns = column == (memory_is_east(tile) ? columns - 1U : 0U);
    tiles = {turns ? tile_at(column, row + 1) : tile_at(memory_is_east(tile) ? column + 1 : column - 1, row)};
  }
  std::erase_if(tiles, [&](Tile next) { return !contains(Unit{next, Module::core}); });
  return tiles;
}

bool Geometry::reaches_memory(ArrayColumn column) const {
  if (column.value >= columns) return false;
  const Board* board = find_board(*this);
  return board == nullptr ? has_interface_dma(column) : (board->memory_columns >> column.value & 1U) != 0;
}

std::uint32_t Geometry::data_memory_bytes(TileKind kind) const {
  if (kind == TileKind::interface) return 0;
  return kind == TileKind::memory ? 512 * 1024 : traits().core_memory_bytes.value;
}

bool Geometry::is_plausible() const {
  return columns >= 1 && columns <= most_columns && rows <= most_rows && rows >= memory_rows + 2 &&
         (traits().has_memory_tiles || memory_rows == 0) && find_family(generation, platform) != nullptr;
}

void Geometry::validate(const JsonField& field) const {
  if (!is_plausible()) field.fail("no AI Engine array has this shape");
}

std::span<const Board> all_boards() { return std::span(known_boards).first(known_boards.size() - smaller_parts); }

const Board* find_board(std::string_view name) {
  const std::string wanted = plain_board_name(name);
  const auto* found = std::ranges::find_if(known_boards, [&](const Board& board) {
    return board.name == wanted || std::ranges::count(split(board.other_names, ','), wanted, plain_board_name) != 0;
  });
  return found == known_boards.end() ? nullptr : found;
}

std::vector<std::string> board_names() {
  std::vector<std::string> names = names_of(known_boards);
  for (const Board& board : known_boards) {
    for (const std::string_view name : split(board.other_names, ',')) names.emplace_back(name);
  }
  return names;
}

std::string unknown_board(std::string_view name) {
  // A name that differs from a known one only in its digits is likelier another part than a slip.
  const auto shape_of = [](std::string_view text) {
    std::string shape = plain_board_name(text);
    std::ranges::replace_if(
        shape, [](char letter) { return letter >= '0' && letter <= '9'; }, '#');
    return shape;
  };
  const std::vector<std::string> boards = names_of(known_boards);
  if (std::ranges::count(board_names(), shape_of(name), shape_of) == 0) {
    return fmt::format("unknown board {}; {}", quote(name), suggest(name, boards));
  }
  return fmt::format("unknown board {}; choose one of: {}. For another part, give its design", quote(name),
                     join(boards, ", "));
}

const Board* find_board(const Geometry& geometry) { return find_by(known_boards, geometry, &Board::geometry); }

}  // namespace aieutil
