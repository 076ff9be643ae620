#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "render/reports/design.hpp"

namespace aieutil::overview {
namespace {

/// So many fit in 80 characters.
constexpr std::size_t columns_in_a_band = 7;

std::string arrow(char head, unsigned streams) { return streams == 0 ? "" : fmt::format("{}{}", head, streams); }

class ArrayPicture {
 public:
  explicit ArrayPicture(const Setup& setup) {
    for (const TileUse& use : setup.tiles) {
      uses_[use.tile] = use;
      top_ = std::max<unsigned>(top_, use.tile.row.value);
    }
  }

  [[nodiscard]] std::size_t label_width() const { return top_ < 10 ? 1 : 2; }

  void draw(std::span<const unsigned> columns, Page& page) const {
    const std::string margin(label_width() + 1, ' ');
    std::string heading = margin;
    for (const unsigned column : columns) heading += fmt::format("{:^6}    ", column);
    put(heading, page);
    for (unsigned row = top_ + 1; row-- > 0;) {
      std::string tiles = fmt::format("{:>{}} ", row, label_width());
      std::string wires = margin;
      for (const unsigned column : columns) {
        const TileUse here = at(column, row);
        tiles += fmt::format("{:^6}{:<2}{:>2}", symbol(column, row), arrow('>', here.east),
                             arrow('<', at(column + 1, row).west));
        if (row != 0)
          wires += fmt::format(" {:<2}{:<2}     ", arrow('^', at(column, row - 1).north), arrow('v', here.south));
      }
      put(tiles, page);
      if (row != 0) put(wires, page);
    }
  }

 private:
  static void put(std::string line, Page& page) {
    line.resize(line.find_last_not_of(' ') + 1);
    page.raw_line(line.empty() ? "" : "  " + line);
  }

  [[nodiscard]] TileUse at(unsigned column, unsigned row) const {
    const auto found = uses_.find(tile_at(column, row));
    return found == uses_.end() ? TileUse{} : found->second;
  }

  [[nodiscard]] std::string_view symbol(unsigned column, unsigned row) const {
    if (!uses_.contains(tile_at(column, row))) return ".";
    const TileUse use = at(column, row);
    if (use.program_bytes.used != 0) return "[core]";
    if (!use.is_end && use.memory_bytes.used == 0) return use.south + use.west + use.north + use.east == 0 ? "." : "+";
    if (use.kind == TileKind::core) return "[tile]";
    return use.kind == TileKind::interface ? "[shim]" : "[mem ]";
  }

  std::map<Tile, TileUse> uses_;
  unsigned top_ = 0;
};

}  // namespace

void draw_array(const Setup& setup, Page& page) {
  std::set<unsigned> used;
  for (const TileUse& use : setup.tiles) used.insert(use.tile.column.value);
  const std::vector<unsigned> columns(used.begin(), used.end());
  const ArrayPicture picture(setup);
  // The last column of all has no streams to its east, which leaves room for one more.
  for (std::span<const unsigned> rest = columns; !rest.empty();) {
    const std::size_t count = rest.size() == columns_in_a_band + 1 && picture.label_width() == 1
                                  ? rest.size()
                                  : std::min(rest.size(), columns_in_a_band);
    picture.draw(rest.first(count), page);
    rest = rest.subspan(count);
    if (!rest.empty()) page.blank();
  }
}

}  // namespace aieutil::overview
