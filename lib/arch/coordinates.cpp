#include "arch/coordinates.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace aieutil {

std::string to_string(Tile tile) { return fmt::format("({},{})", tile.column.value, tile.row.value); }

std::string to_string(Unit unit) { return fmt::format("{} {}", to_string(unit.tile), name_of(unit.module)); }

std::optional<Tile> parse_tile(std::string_view text) {
  text = trim(text);
  for (const std::string_view pair : {"()", "{}", "[]"}) {
    if (text.starts_with(pair.front()) && text.ends_with(pair.back())) text = text.substr(1, text.size() - 2);
  }
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 2) return std::nullopt;
  const auto column = parse_unsigned(trim(parts[0]));
  const auto row = parse_unsigned(trim(parts[1]));
  if (!column || !row || *column > UINT8_MAX || *row > UINT8_MAX) return std::nullopt;
  return tile_at(static_cast<unsigned>(*column), static_cast<unsigned>(*row));
}

}  // namespace aieutil
