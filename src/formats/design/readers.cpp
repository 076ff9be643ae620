#include "formats/design/readers.hpp"

namespace aieutil::design {

Design empty_design(const Source& source, const Geometry& geometry, unsigned width, const Site& site) {
  const Geometry array = site.board.value_or(geometry);
  if (array.generation != geometry.generation || array.platform != geometry.platform ||
      array.memory_rows != geometry.memory_rows) {
    throw Error("{} is for {}, not for {}; check that it is the design that was run", source.name(),
                describe_array(geometry), describe_array(array));
  }
  // On Versal a design's columns are the array's. Phoenix's first column has no interface DMA, so is seldom used.
  Partition own = array.whole_array();
  if (array.platform == Platform::ryzen_ai && width != 0 && width < array.columns) {
    own = {.first = ArrayColumn{array.has_interface_dma(ArrayColumn{0}) ? std::uint8_t{0} : std::uint8_t{1}},
           .width = static_cast<std::uint8_t>(width)};
  }
  return {.source = source.name(),
          .geometry = array,
          .partition = own_columns(array, site.placed, own),
          .is_placed = site.placed.has_value()};
}

std::optional<Tile> design_tile(std::uint64_t column, std::uint64_t row) {
  if (column >= Geometry::most_columns || row >= Geometry::most_rows) return std::nullopt;
  return tile_at(static_cast<unsigned>(column), static_cast<unsigned>(row));
}

std::string describe_array(const Geometry& geometry) {
  const Board* board = find_board(geometry);
  return fmt::format("{} ({}, {} columns by {} rows)", board == nullptr ? "an array" : board->name,
                     name_of(geometry.generation), geometry.columns, geometry.rows);
}

}  // namespace aieutil::design
