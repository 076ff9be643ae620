#include "plan/wording.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "plan/locator.hpp"

namespace aieutil::plan {
namespace {

template <typename Item, typename Describe>
std::string list_some(std::span<Item> items, Describe describe) {
  constexpr std::size_t most_named = 8;
  std::vector<std::string> parts;
  for (const Item& item : items.first(std::min(items.size(), most_named))) parts.push_back(describe(item));
  const std::size_t rest = items.size() - parts.size();
  return join(parts, ", ") + (rest == 0 ? "" : fmt::format(" and {} more", rest));
}

}  // namespace

std::string list_tiles(std::span<const Tile> tiles) {
  return list_some(tiles, [](Tile tile) { return to_string(tile); });
}

std::string list_selector_tiles(std::span<const Tile> tiles, const Design& design) {
  return list_some(tiles, [&](Tile tile) {
    const int column = tile.column.value - design.partition.first.value;
    if (design.geometry.kind_of(tile) == TileKind::interface) return std::to_string(column);
    return fmt::format("{{{},{}}}", column, design.geometry.relative_row(tile.row).value);
  });
}

std::string list_ports(std::span<const DesignPort* const> ports) {
  return list_some(ports, [](const DesignPort* port) {
    return fmt::format("{} ({} {} {}, channel {})", port->name.empty() ? "a port" : quote(port->name),
                       name_of(port->direction), to_upper(name_of(port->type)), to_string(port->tile),
                       channel_number(*port));
  });
}

std::string cite(const Phrase& phrase) {
  return fmt::format("{} of {}", quote(phrase.text),
                     phrase.at.line == 0 ? phrase.at.file : fmt::format("line {}", phrase.at.line));
}

}  // namespace aieutil::plan
