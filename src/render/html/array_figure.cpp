#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "render/html/figures.hpp"

namespace aieutil::html {
namespace {

using diagnosis::ArrayView;

/// The last shade's is 100. page.js has the same.
constexpr std::array shade_limits{0.0, 25.0, 50.0, 75.0, 90.0};
constexpr std::size_t most_chain_steps = 40;
constexpr double left_margin = 26;
constexpr double bottom_margin = 22;

struct Point {
  double x = 0;
  double y = 0;
};

/// The box of tiles that is drawn, and the room that each of them gets.
struct Grid {
  unsigned first_column = UINT_MAX;
  unsigned last_column = 0;
  unsigned top_row = 0;
  Point cell;
  Point gap;

  explicit Grid(std::span<const Side> sides) {
    for (const Side& side : sides) {
      if (!side.array) continue;
      for (const auto& [tile, name] : side.array->tiles) {
        first_column = std::min<unsigned>(first_column, tile.column.value);
        last_column = std::max<unsigned>(last_column, tile.column.value);
        top_row = std::max<unsigned>(top_row, tile.row.value);
      }
    }
    cell = columns() <= 8 ? Point{116, 42} : columns() <= 20 ? Point{40, 30} : Point{19, 24};
    gap = columns() <= 8 ? Point{30, 26} : columns() <= 20 ? Point{18, 20} : Point{5, 10};
  }

  [[nodiscard]] unsigned columns() const { return last_column - first_column + 1; }
  [[nodiscard]] bool has_names() const { return cell.x > 100; }
  [[nodiscard]] Point size() const {
    return {left_margin + columns() * (cell.x + gap.x), bottom_margin + (top_row + 1) * (cell.y + gap.y)};
  }
  [[nodiscard]] Point centre(Tile tile) const {
    return {left_margin + (tile.column.value - first_column + 0.5) * (cell.x + gap.x),
            (top_row - tile.row.value + 0.5) * (cell.y + gap.y)};
  }
};

/// From the edge of one tile to the edge of another, along the gaps between tiles. All that leaves one tile keeps to
/// one lane of a gap, and the way back is never the same line.
std::string arrow_path(const Grid& grid, Tile from, Tile to) {
  const Point start = grid.centre(from);
  const Point end = grid.centre(to);
  const int across = to.column.value - from.column.value;
  const int down = from.row.value - to.row.value;
  const Point way{across > 0 || (across == 0 && down < 0) ? 1.0 : -1.0, down > 0 ? 1.0 : -1.0};
  const Point half{grid.cell.x / 2, grid.cell.y / 2};
  if (across == 0 && std::abs(down) == 1)
    return fmt::format("M{} {}v{}", start.x - way.y * half.x / 4, start.y + way.y * half.y, way.y * grid.gap.y);
  const Point leave{start.x + way.x * half.x, start.y + way.x * half.y * 0.4};
  if (down == 0 && std::abs(across) == 1) return fmt::format("M{} {}h{}", leave.x, leave.y, way.x * grid.gap.x);
  const double lane = ((from.column.value + 2 * from.row.value) % 5 - 2) / 9.0;
  const std::string to_gap = fmt::format("M{} {}h{:.1f}", leave.x, leave.y, (way.x / 2 + lane) * grid.gap.x);
  if (std::abs(across) <= 1) {
    const double side = across == 0 ? way.x : -way.x;
    return to_gap + fmt::format("V{}H{}", end.y - side * half.y * 0.15, end.x + side * half.x);
  }
  const double edge = end.y - way.y * half.y;
  return to_gap +
         fmt::format("V{:.1f}H{}V{}", edge + (lane - way.y / 2) * grid.gap.y, end.x - way.x * half.x * 0.6, edge);
}

std::string joined(const std::set<std::string>& names) { return join(std::vector(names.begin(), names.end()), ", "); }

/// The end of a name, where those that a compiler numbers differ.
std::string fitting_a_tile(const std::string& name) {
  constexpr std::size_t longest = 16;
  if (name.size() <= longest) return name;
  std::size_t from = name.size() - longest + 1;
  while (from < name.size() && (static_cast<unsigned char>(name[from]) & 0xC0U) == 0x80U) ++from;
  return "…" + name.substr(from);
}

class ArrayPainter {
 public:
  ArrayPainter(const ArrayView& view, const Grid& grid, std::span<const std::string> metrics)
      : view_(view), grid_(grid) {
    for (const std::string& title : metrics) {
      const auto found = std::ranges::find(view.shadings, title, &diagnosis::ArrayMap::title);
      shadings_.push_back(found == view.shadings.end() ? nullptr : &*found);
    }
  }

  [[nodiscard]] Markup paint(std::size_t room) {
    const Point size = grid_.size();
    html_.add(
        R"(<svg class="array{0}" viewBox="0 0 {1} {2}" style="max-width:{1}px" role=group aria-label="The array">)",
        grid_.has_names() ? "" : " dense", size.x, size.y);
    add_background();
    std::size_t left_out = 0;
    for (const auto& [tile, name] : view_.tiles) html_.size() < room ? add_tile(tile, name) : void(++left_out);
    for (const auto& [ends, names] : view_.routes) {
      left_out += html_.size() < room ? 0 : 1;
      if (html_.size() >= room) continue;
      html_.add(R"(<path class=route data-from="{}" data-to="{}" data-name="{}" d="{}"/>)", ends.first, ends.second,
                joined(names), arrow_path(grid_, ends.first, ends.second));
    }
    add_chain();
    html_.add("</svg>");
    note_left_out(html_, left_out, "tile or route");
    return html_;
  }

 private:
  void add_background() {
    std::string unused;
    for (unsigned column = grid_.first_column; column <= grid_.last_column; ++column) {
      html_.add("<text class=number x={:.0f} y={:.0f}>{}</text>", grid_.centre(tile_at(column, 0)).x,
                grid_.size().y - 8, column);
      for (unsigned row = 0; row <= grid_.top_row; ++row) {
        const Point centre = grid_.centre(tile_at(column, row));
        if (view_.tiles.contains(tile_at(column, row))) continue;
        unused += fmt::format("M{0} {1}h{2}v{3}h-{2}z", centre.x - grid_.cell.x / 2, centre.y - grid_.cell.y / 2,
                              grid_.cell.x, grid_.cell.y);
        if (unused.size() > 1000) html_.add(R"(<path class=unused d="{}"/>)", std::exchange(unused, {}));
      }
    }
    if (!unused.empty()) html_.add(R"(<path class=unused d="{}"/>)", unused);
    for (unsigned row = 0; row <= grid_.top_row; ++row)
      html_.add("<text class=number x=11 y={:.0f}>{}</text>", grid_.centre(tile_at(grid_.first_column, row)).y + 4,
                row);
  }

  [[nodiscard]] std::optional<double> figure(std::size_t metric, Tile tile) const {
    if (metric >= shadings_.size() || shadings_[metric] == nullptr) return std::nullopt;
    const auto found = shadings_[metric]->percents.find(tile);
    return found == shadings_[metric]->percents.end() ? std::nullopt : found->second;
  }

  void add_tile(Tile tile, const std::string& name) {
    const std::optional<double> percent = figure(0, tile);
    std::vector<std::string> figures;
    figures.reserve(shadings_.size());
    for (std::size_t metric = 0; metric < shadings_.size(); ++metric)
      figures.push_back(figure(metric, tile) ? fmt::format("{:.4g}", *figure(metric, tile)) : "");
    const auto errors = view_.errors.find(tile);
    const bool has_error = errors != view_.errors.end();
    const std::string kind = view_.geometry && view_.geometry->contains(tile)
                                 ? fmt::format(" {} tile", name_of(view_.geometry->kind_of(tile)))
                                 : "";
    const Point centre = grid_.centre(tile);
    const Point half{grid_.cell.x / 2, grid_.cell.y / 2};
    html_.add(R"_(<g class="tile{}{}" data-tile="{}" data-shade="{}" data-figures="{}" transform="translate({} {})">)_",
              has_error ? " error" : "", view_.cause == tile ? " cause" : "", tile,
              percent ? std::to_string(std::ranges::lower_bound(shade_limits, *percent) - shade_limits.begin()) : "",
              join(figures, " "), centre.x, centre.y);
    html_.add("<title>{}{}{}{}{}</title>", to_string(tile), kind, name.empty() ? "" : ": ", name,
              !has_error               ? ""
              : errors->second.empty() ? ". It has an error"
                                       : ". Errors: " + joined(errors->second));
    html_.add("<rect x=-{} y=-{} width={} height={} rx=3 />", half.x, half.y, grid_.cell.x, grid_.cell.y);
    const bool is_named = grid_.has_names() && !(name + kind).empty();
    const std::string text = !percent                       ? ""
                             : *percent > 0 && *percent < 1 ? "<1"
                                                            : std::to_string(std::lround(*percent));
    if (is_named)
      html_.add("<text y={}>{}</text>", shadings_.empty() ? 4 : -3, name.empty() ? kind : fitting_a_tile(name));
    html_.add("<text class=figure y={}>{}{}</text>", is_named ? 14 : 4, text, percent && grid_.has_names() ? "%" : "");
    if (has_error) html_.add("<use href=\"#error\" x={} y=-{} />", half.x - 2, half.y - 2);
    html_.add("</g>\n");
  }

  void add_chain() {
    std::set<Tile> numbered;
    for (std::size_t index = 0; index < view_.chain.size(); ++index) {
      const ArrayView::Wait& wait = view_.chain[index];
      if (wait.awaited) html_.add(R"(<path class=waits d="{}"/>)", arrow_path(grid_, wait.tile, *wait.awaited));
      if (index >= most_chain_steps || !numbered.insert(wait.tile).second) continue;
      const Point centre = grid_.centre(wait.tile);
      html_.add(R"_(<g class=step transform="translate({} {})"><circle r=8 /><text y=4>{}</text></g>)_",
                centre.x - grid_.cell.x / 2 + 2, centre.y - grid_.cell.y / 2 + 2, index + 1);
    }
  }

  const ArrayView& view_;
  const Grid& grid_;
  /// By metric; null where this side has no figure.
  std::vector<const diagnosis::ArrayMap*> shadings_;
  Markup html_;
};

Markup legend_of(std::span<const ArrayView* const> views, bool is_shaded) {
  const auto any = [&](auto has) { return std::ranges::any_of(views, has); };
  Markup html;
  html.add("<ul class=legend>");
  for (std::size_t shade = 0; is_shaded && shade <= shade_limits.size(); ++shade)
    html.add("<li data-shade={}>{}{}%", shade, shade == 0 ? "" : "to ",
             shade < shade_limits.size() ? shade_limits.at(shade) : 100);
  if (is_shaded) html.add("<li data-shade=\"\">not measured");
  if (any([](const ArrayView* view) { return !view->routes.empty(); })) html.add("<li class=key-route>stream");
  if (any([](const ArrayView* view) { return !view->chain.empty(); })) html.add("<li class=key-waits>waits for");
  if (any([](const ArrayView* view) { return view->cause.has_value(); }))
    html.add("<li class=key-cause>named by the verdict");
  if (any([](const ArrayView* view) { return !view->errors.empty(); })) html.add("<li class=key-error>error");
  return html.add("</ul>");
}

Markup chain_of(const ArrayView& view) {
  Markup html;
  if (view.chain.empty()) return html;
  html.add("<ol class=chain>");
  const std::size_t shown = std::min(view.chain.size(), most_chain_steps);
  for (const ArrayView::Wait& wait : std::span(view.chain).first(shown))
    html.add(R"(<li data-tile="{}"><span class=name>{}</span> {})", wait.tile, to_string(wait.tile), wait.text);
  html.add("</ol>");
  if (shown < view.chain.size()) html.add("<p class=quiet>... and {} more below.</p>", view.chain.size() - shown);
  return html;
}

}  // namespace

Markup draw_arrays(std::span<const Side> sides, std::size_t room) {
  std::vector<const ArrayView*> views;
  std::vector<std::string> metrics;
  for (const Side& side : sides) {
    if (!side.array || side.array->tiles.empty()) continue;
    views.push_back(&*side.array);
    for (const diagnosis::ArrayMap& map : side.array->shadings) {
      if (std::ranges::count(metrics, map.title) == 0) metrics.push_back(map.title);
    }
  }
  Markup html;
  if (views.empty()) return html;
  if (!metrics.empty()) {
    html.add("<p><label>Shaded by <select id=metric disabled>");
    for (const std::string& title : metrics) html.add("<option>{}", title);
    html.add("</select></label></p>");
  }
  const Grid grid(sides);
  html.add("<div class=arrays>");
  for (const Side& side : sides) {
    if (!side.array || side.array->tiles.empty()) continue;
    // It may shrink a little, so that two sides stand beside each other.
    html.add("<figure style=\"flex-basis:{:.0f}px;max-width:{}px\">", 0.85 * grid.size().x, grid.size().x);
    if (!side.label.empty()) html.add("<figcaption><b class=side>{}</b></figcaption>", side.label);
    html.add("{}</figure>", ArrayPainter(*side.array, grid, metrics).paint(room / views.size()));
  }
  html.add("<div class=beside>{}<div id=about aria-live=polite></div></div></div>{}", chain_of(*views.back()),
           legend_of(views, !metrics.empty()));
  const std::optional<Geometry>& geometry = views.back()->geometry;
  html.add("<p class=quiet>Columns across, rows up");
  if (geometry) html.add(": the part in use of {} columns and {} rows", +geometry->columns, +geometry->rows);
  return html.add(". A buffer that neighbours share, and a cascade, pass no switch and may not be drawn.</p>");
}

}  // namespace aieutil::html
