#include "render/writers/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cwchar>

#include "base/text.hpp"
#include "model/finding.hpp"

namespace aieutil {

Cell Cell::bar(std::optional<double> percent) {
  Cell cell;
  if (percent) cell.bar_percent = std::isfinite(*percent) ? std::clamp(*percent, 0.0, 100.0) : 0.0;
  return cell;
}

TableRow TextTable::row(std::size_t index) const {
  TableRow cells = row_at ? row_at(index) : rows[index];
  cells.resize(columns.size());
  for (Cell& cell : cells) cell.text = printable(cell.text);
  return cells;
}

std::size_t Page::width() const {
  return std::clamp<std::size_t>(style_.terminal_width.value_or(usual_width), 40, most_width_);
}

void Page::table_below(const TextTable& rows) {
  if (rows.size() == 0) return;
  blank();
  table(rows);
}

void Page::table_titled(std::string_view title, const TextTable& rows) {
  if (rows.size() == 0) return;
  subheading(title);
  table(rows);
}

void print_findings(const std::vector<Finding>& findings, Page& page) {
  for (const Finding& finding : findings) {
    const bool is_loss = finding.is_loss();
    page.paragraph((is_loss ? "Warning: " : "Note: ") + finding.message, is_loss ? Tone::warning : Tone::plain);
  }
}

std::string cycle_text(std::optional<Cycles> cycles) { return cycles ? format_count(cycles->value) : "-"; }

std::string cycles_and_time(Cycles cycles, const std::optional<Clock>& clock) {
  const std::string count = count_of(cycles.value, "cycle");
  return clock ? fmt::format("{} ({})", count, format_time(to_time(cycles, clock->rate))) : count;
}

std::size_t display_width(std::string_view text) {
  // Our text is UTF-8 whatever the user's locale is. Where this locale is not installed, each character counts as one.
  static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t usual = ::uselocale(utf8);
  std::size_t width = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if ((byte & 0xC0U) == 0x80U) continue;
    wchar_t letter = 0;
    std::mbstate_t state{};
    const bool decoded = byte >= 0x80U && std::mbrtowc(&letter, &text[at], text.size() - at, &state) <= 4;
    const int columns = decoded ? ::wcwidth(letter) : 1;
    width += columns < 0 ? 1 : static_cast<std::size_t>(columns);
  }
  ::uselocale(usual);
  return width;
}

}  // namespace aieutil
