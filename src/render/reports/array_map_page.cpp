#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "render/reports/bottleneck.hpp"

namespace aieutil::diagnosis {
namespace {

struct Shade {
  /// It is for the figures above the shade before it, up to this.
  double up_to = 0;
  std::string_view label;
  std::string_view unicode;
  std::string_view ascii;
  /// Of the terminal's 256 colours: cold to hot, and all legible on black and on white.
  unsigned colour = 0;
};

constexpr auto shades = std::to_array<Shade>({
    {.up_to = 0, .label = "0", .unicode = "_", .ascii = "_", .colour = 244},
    {.up_to = 25, .label = "to 25", .unicode = "▂", .ascii = ":", .colour = 33},
    {.up_to = 50, .label = "to 50", .unicode = "▃", .ascii = "=", .colour = 37},
    {.up_to = 75, .label = "to 75", .unicode = "▅", .ascii = "*", .colour = 70},
    {.up_to = 90, .label = "to 90", .unicode = "▆", .ascii = "%", .colour = 178},
    {.up_to = 100, .label = "to 100", .unicode = "▇", .ascii = "#", .colour = 202},
});

constexpr std::size_t row_label_width = 6;
constexpr std::size_t widest_picture = 120;
/// A shade, three digits, an error mark and a gap.
constexpr std::size_t figure_cell = 6;

class MapPainter {
 public:
  MapPainter(const ArrayMap& map, const TextStyle& style)
      : map_(map),
        style_(style),
        first_(map.percents.begin()->first.column.value),
        last_(map.percents.rbegin()->first.column.value) {
    const std::size_t screen = style.terminal_width.value_or(widest_picture);
    const auto fits = [&](std::size_t cell, std::size_t room) {
      return row_label_width + cell * (last_ - first_ + 1) <= room;
    };
    cell_ = fits(figure_cell, std::min(screen, Page::usual_width)) ? figure_cell : fits(2, screen) ? 2 : 1;
  }

  [[nodiscard]] std::string row(unsigned row) const {
    std::string line = fmt::format("{:>{}} ", row, row_label_width - 2) + " ";
    for (unsigned column = first_; column <= last_; ++column) line += cell(tile_at(column, row));
    return line.erase(line.find_last_not_of(' ') + 1);
  }

  [[nodiscard]] std::string column_numbers() const {
    const unsigned step = cell_ == figure_cell ? 1 : 5;
    std::string line;
    for (unsigned column = (first_ + step - 1) / step * step; column <= last_; column += step) {
      line.resize(row_label_width + cell_ * (column - first_), ' ');
      line += std::to_string(column);
    }
    return line;
  }

  [[nodiscard]] std::string legend() const {
    std::string line = " ";
    for (const Shade& shade : shades) line += fmt::format(" {} {} ", painted(shade, 1), shade.label);
    line.pop_back();
    return line;
  }
  [[nodiscard]] std::string marks() const {
    return fmt::format("  ? not measured  {} unused  {} error   (columns across, rows up)", unused(), error_mark());
  }

 private:
  [[nodiscard]] std::string coloured(std::string_view code, std::string_view text) const {
    return style_.colour ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
  }
  [[nodiscard]] std::string unused() const { return coloured("2", style_.unicode ? "·" : "."); }
  [[nodiscard]] std::string error_mark() const { return coloured("1;97;41", "!"); }

  [[nodiscard]] std::string painted(const Shade& shade, std::size_t count) const {
    std::string text;
    for (std::size_t at = 0; at < count; ++at) text += style_.unicode ? shade.unicode : shade.ascii;
    return coloured(fmt::format("38;5;{}", shade.colour), text);
  }

  [[nodiscard]] std::string cell(Tile tile) const {
    const auto found = map_.percents.find(tile);
    if (found == map_.percents.end()) return unused() + std::string(cell_ - 1, ' ');
    const bool has_error = map_.errors.contains(tile);
    if (cell_ == 1 && has_error) return error_mark();
    const std::optional<double> percent =
        found->second ? std::optional(std::clamp(*found->second, 0.0, 100.0)) : std::nullopt;
    const auto is_enough = [&](const Shade& shade) { return *percent <= shade.up_to; };
    const std::size_t blocks = cell_ == figure_cell ? 2 : 1;
    std::string text = percent ? painted(*std::ranges::find_if(shades, is_enough), blocks) : "?";
    std::size_t width = percent ? blocks : 1;
    if (percent && cell_ == figure_cell) {
      const std::string figure = *percent > 0 && *percent < 1 ? "<1" : std::to_string(std::lround(*percent));
      text += figure;
      width += figure.size();
    }
    if (has_error) text += error_mark();
    return text + std::string(cell_ - width - (has_error ? 1 : 0), ' ');
  }

  const ArrayMap& map_;
  TextStyle style_;
  unsigned first_;
  unsigned last_;
  std::size_t cell_ = 1;
};

}  // namespace

void draw(const ArrayMap& map, Page& page) {
  if (map.percents.empty() || page.shows_array()) return;
  const MapPainter painter(map, page.style());
  unsigned top = 0;
  for (const auto& [tile, percent] : map.percents) top = std::max<unsigned>(top, tile.row.value);
  page.paragraph("Map of " + map.title, Tone::strong);
  for (unsigned row = top + 1; row-- > 0;) page.raw_line(painter.row(row));
  page.raw_line(painter.column_numbers());
  page.raw_line(painter.legend());
  page.raw_line(painter.marks());
}

}  // namespace aieutil::diagnosis
