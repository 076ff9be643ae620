#include "render/html/html_page.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "base/units.hpp"

namespace aieutil::html {
namespace {

constexpr std::size_t most_list_items = 2000;
constexpr std::size_t open_tile_parts = 4;
/// Later ones stand in a <noscript>, which a browser with scripts skips over; page.js unpacks one when it is unfolded.
constexpr std::size_t unpacked_tile_parts = 64;
/// A browser lays out a longer table only when the reader comes to it.
constexpr std::size_t rows_in_sight = 40;

void add_cell(Markup& row, const Cell& cell, Align align) {
  if (cell.bar_percent) {
    row.add(R"(<td class=share><i style="width:{:.3g}%"></i>)", *cell.bar_percent);
  } else if (align == Align::left) {
    row.add("<td class=text>{}", cell.text);
  } else {
    row.add("<td>{}", cell.text);
  }
}

std::vector<std::size_t> columns_in_use(const TextTable& table, std::size_t rows) {
  std::vector<bool> in_use(table.columns.size());
  for (std::size_t index = 0; index < rows; ++index) {
    const TableRow row = table.row(index);
    for (std::size_t column = 0; column < row.size(); ++column)
      in_use[column] = in_use[column] || row[column].bar_percent || !row[column].text.empty();
  }
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < in_use.size(); ++column) {
    if (in_use[column]) columns.push_back(column);
  }
  return columns;
}

}  // namespace

std::string_view class_of(Tone tone) {
  constexpr auto classes = std::to_array<std::string_view>({"plain", "strong", "good", "warning", "bad"});
  return classes.at(static_cast<std::size_t>(tone));
}

HtmlPage::HtmlPage(bool verbose, std::size_t most_bytes)
    : Page({.terminal_width = usual_width, .unicode = true, .verbose = verbose}), bytes_left_(most_bytes) {
  heading("");
}

std::size_t HtmlPage::room_for(std::size_t usual) const { return std::max(usual, most_list_items); }

bool HtmlPage::enter(Block block) {
  if (is_full() && !is_cut_) {
    is_cut_ = true;
    end_block();
    body().add(
        "<p class=warning>The rest of this report does not fit in the page; --tile picks some tiles, and -f json has "
        "all.</p>\n");
  }
  if (is_cut_) block = Block::none;
  if (block != block_ && block_ == Block::fields) body().add("</dl>\n");
  if (block != block_ && block == Block::fields) body().add("<dl>");
  block_ = block;
  return !is_cut_;
}

void HtmlPage::end_block() {
  if (std::exchange(block_, Block::none) == Block::fields) body().add("</dl>\n");
  if (!std::exchange(in_tile_part_, false)) return;
  if (tile_parts_ > unpacked_tile_parts) body().add("</noscript>");
  body().add("</details>\n");
}

void HtmlPage::heading(std::string_view text) {
  if (!reports_.empty()) {
    end_block();
    bytes_left_ -= std::min(bytes_left_, body().size());
    if (reports_.back().title.empty() && body().empty()) reports_.pop_back();
  }
  reports_.push_back({.title = std::string(text)});
  room_ = bytes_left_ * 2 / 3;
  tile_parts_ = 0;
  is_cut_ = false;
}

void HtmlPage::begin_part(std::string_view title, std::optional<Tile> tile) {
  end_block();
  if (!enter(Block::none)) return;
  in_tile_part_ = tile.has_value();
  if (tile) {
    body().add(R"(<details data-tile="{}"{}><summary>{}</summary>)", *tile,
               ++tile_parts_ <= open_tile_parts ? " open" : "", title);
    if (tile_parts_ > unpacked_tile_parts) body().add("<noscript>");
  } else {
    body().add("<h3>{}</h3>\n", title);
  }
}

void HtmlPage::write(Kind kind, std::string_view text, Tone tone) {
  if (kind == Kind::verdict && reports_.back().verdict.empty()) {
    reports_.back().verdict = text;
    reports_.back().tone = tone;
  }
  if (!enter(Block::none)) return;
  const bool is_aligned = kind == Kind::line && text.find("  ") != std::string_view::npos;
  body().add("<p class=\"{}{}\">{}</p>\n", class_of(tone), is_aligned ? " aligned" : "", text);
}

void HtmlPage::field(std::string_view label, std::string_view value) {
  if (!enter(Block::fields)) return;
  if (!trim(label).empty()) body().add("<dt>{}", trim(label));
  body().add("<dd>{}", value);
}

void HtmlPage::definition(std::string_view term, std::size_t /*term_width*/, std::string_view meaning) {
  field(term, meaning);
}

void HtmlPage::table(const TextTable& table) {
  const std::size_t wanted = std::min(table.size(), room_for(table.most_rows));
  const std::vector<std::size_t> columns = columns_in_use(table, wanted);
  if (columns.empty() || !enter(Block::none)) return;
  body().add("<div class=\"box{}\"><table><thead><tr>", wanted > rows_in_sight ? " long" : "");
  for (const std::size_t column : columns) {
    body().add("<th{}>{}", table.columns[column].align == Align::left ? " class=text" : "",
               table.columns[column].title);
  }
  body().add("<tbody>");
  std::size_t shown = 0;
  for (; shown < wanted && !is_full(); ++shown) {
    const TableRow row = table.row(shown);
    const auto place = std::ranges::find_if(row, [](const Cell& cell) { return cell.tile.has_value(); });
    place == row.end() ? body().add("\n<tr>") : body().add("\n<tr data-tile=\"{}\">", *place->tile);
    for (const std::size_t column : columns) add_cell(body(), row[column], table.columns[column].align);
  }
  body().add("</table></div>\n");
  if (shown < table.size())
    body().add("<p class=warning>... and {} more; -f json shows all.</p>\n", format_count(table.size() - shown));
}

std::vector<HtmlPage::Report> HtmlPage::take_reports() {
  heading("");
  reports_.pop_back();
  return std::move(reports_);
}

}  // namespace aieutil::html
