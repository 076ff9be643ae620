#include "render/writers/table_layout.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "render/writers/terminal_page.hpp"

namespace aieutil {
namespace {

constexpr std::string_view column_gap = "  ";
constexpr std::size_t bar_cells = 10;
constexpr std::size_t shortest_name = 12;
constexpr std::size_t narrowest_prose = 20;

/// Keeps the end, where names that a compiler numbers differ.
std::string shortened(const std::string& text, std::size_t width) {
  if (display_width(text) <= width) return text;
  std::size_t from = text.size() - std::min(text.size(), width - 2);
  while (from < text.size() && (static_cast<unsigned char>(text[from]) & 0xC0U) == 0x80U) ++from;
  return ".." + text.substr(from);
}

}  // namespace

TableLayout::TableLayout(const TextTable& table, std::size_t rows, const Page& page)
    : table_(table), unicode_(page.style().unicode) {
  Columns columns = measure(rows);
  if (!page.style().verbose) squeeze(columns, page.style().terminal_width.value_or(Page::usual_width));
  if (!columns.empty()) cut(std::move(columns), std::max(page.style().terminal_width.value_or(SIZE_MAX), page.width()));
}

std::size_t TableLayout::width_of(const Columns& columns) {
  std::size_t width = 0;
  for (const Column& column : columns)
    width += column_gap.size() + (column.is_prose ? std::min(column.width, narrowest_prose) : column.width);
  return width;
}

TableLayout::Columns TableLayout::measure(std::size_t rows) const {
  Columns columns(table_.columns.size());
  for (std::size_t index = 0; index < columns.size(); ++index) columns[index].index = index;
  for (std::size_t index = 0; index < rows; ++index) {
    const TableRow row = table_.row(index);
    for (Column& column : columns) {
      const Cell& cell = row[column.index];
      column.is_bar |= cell.bar_percent.has_value();
      column.width = std::max(column.width, cell.bar_percent ? bar_cells : display_width(cell.text));
    }
  }
  if (!columns.empty()) columns.back().is_prose = table_.wraps_last_column;
  std::erase_if(columns, [](const Column& column) { return column.width == 0; });
  for (Column& column : columns)
    column.width = std::max(column.width, display_width(printable(table_.columns[column.index].title)));
  return columns;
}

void TableLayout::squeeze(Columns& columns, std::size_t room) const {
  const auto gives = [&](const Column& column) { return table_.columns[column.index].squeeze; };
  if (width_of(columns) > room) std::erase_if(columns, [](const Column& column) { return column.is_bar; });
  if (width_of(columns) > room)
    std::erase_if(columns, [&](const Column& one) { return gives(one) == Squeeze::column; });
  const auto names = std::ranges::find(columns, Squeeze::names, gives);
  const std::size_t excess = width_of(columns) - std::min(width_of(columns), room);
  if (names != columns.end() && names->width >= shortest_name + excess) names->width -= excess;
}

void TableLayout::cut(Columns columns, std::size_t room) {
  if (width_of(columns) <= room) return parts_.push_back(std::move(columns));
  // A row is known by its first column, and by those after it up to its first figure.
  auto rest = columns.begin() + 1;
  while (rest != columns.end() && table_.columns[rest->index].align == Align::left && !rest->is_prose &&
         width_of({columns.begin(), rest + 1}) <= room * 3 / 5)
    ++rest;
  Columns keys(columns.begin(), rest);
  if (rest != columns.end()) keys.front().width = std::min(keys.front().width, room * 3 / 5);
  keys.front().width = std::min(keys.front().width, room - column_gap.size());
  parts_.push_back(keys);
  for (; rest != columns.end(); ++rest) {
    // Text that has no room beside the keys goes on in further lines, and so ends its part.
    rest->is_prose |= width_of(keys) + width_of({*rest}) > room;
    const Columns& last = parts_.back();
    if (last.size() > keys.size() && (last.back().is_prose || width_of(last) + width_of({*rest}) > room))
      parts_.push_back(keys);
    parts_.back().push_back(*rest);
  }
}

std::string TableLayout::header(std::size_t part) const {
  TableRow titles;
  for (const TableColumn& column : table_.columns) titles.emplace_back(printable(column.title));
  const Line text = line(part, titles);
  return text.start + text.prose;
}

TableLayout::Line TableLayout::line(std::size_t part, const TableRow& row) const {
  std::string start;
  for (const Column& column : parts_[part]) {
    const Cell& cell = row[column.index];
    start += column_gap;
    if (column.is_prose && !cell.text.empty()) return {.start = start, .prose = cell.text};
    const std::string text =
        cell.bar_percent ? text_bar(*cell.bar_percent, bar_cells, unicode_) : shortened(cell.text, column.width);
    const std::string padding(column.width - display_width(text), ' ');
    start += table_.columns[column.index].align == Align::right ? padding + text : text + padding;
  }
  return {.start = start.erase(start.find_last_not_of(' ') + 1)};
}

}  // namespace aieutil
