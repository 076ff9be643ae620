#include "render/writers/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cmath>
#include <cwchar>

#include "base/text.hpp"
#include "base/units.hpp"

namespace aieutil {
namespace {

constexpr std::size_t body_indent = 2;
constexpr auto tone_codes = std::to_array<std::string_view>({"", "\x1b[1m", "\x1b[32m", "\x1b[33m", "\x1b[31m"});

using Cells = std::vector<std::string>;

std::string lay_out_row(const Cells& cells, const std::vector<TableColumn>& columns,
                        const std::vector<std::size_t>& widths) {
  std::string row;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (widths[column] == 0) continue;
    const std::string padding(widths[column] - display_width(cells[column]), ' ');
    row += columns[column].align == Align::right ? padding + cells[column] : cells[column] + padding;
    row += "  ";
  }
  row.erase(row.find_last_not_of(' ') + 1);
  return row;
}

}  // namespace

std::size_t Page::width() const {
  return std::clamp<std::size_t>(style_.terminal_width.value_or(usual_width), 40, usual_width);
}

void Page::emit(std::size_t indent, std::string_view safe_text, Tone tone) {
  after_blank_ = safe_text.empty();
  const std::string_view code = style_.colour ? tone_codes.at(static_cast<std::size_t>(tone)) : "";
  output_.write(fmt::format("{:{}}{}{}{}\n", "", indent, code, safe_text, code.empty() ? "" : "\x1b[0m"));
}

void Page::wrap(std::string first_prefix, std::size_t hanging_indent, std::string_view text, Tone tone) {
  const std::string safe = printable(text);
  std::string current = std::move(first_prefix);
  bool has_word = false;
  for (const std::string_view word : split(safe, ' ')) {
    if (has_word && body_indent + display_width(current) + 1 + display_width(word) > width()) {
      emit(body_indent, current, tone);
      current.assign(hanging_indent, ' ');
      has_word = false;
    }
    current.append(has_word ? " " : "").append(word);
    has_word = true;
  }
  emit(body_indent, current, tone);
}

void Page::heading(std::string_view text) { emit(0, printable(text), Tone::strong); }

void Page::line(std::string_view text, Tone tone) { emit(body_indent, printable(text), tone); }

void Page::paragraph(std::string_view text, Tone tone) { wrap("", 2, text, tone); }

void Page::field(std::string_view label, std::string_view value) {
  definition(fmt::format("{:<20} :", label), 0, value);
}

void Page::definition(std::string_view term, std::size_t term_width, std::string_view meaning) {
  const std::string prefix = fmt::format("{:<{}} ", printable(term), term_width);
  wrap(prefix, display_width(prefix), meaning, Tone::plain);
}

void Page::table(const TextTable& table) {
  const std::size_t count = table.row_at ? table.row_count : table.rows.size();
  const std::size_t shown = style_.verbose ? count : std::min(count, table.most_rows);
  std::vector<std::size_t> widths(table.columns.size());
  const auto cells_of = [&](std::size_t index) {
    Cells cells = table.row_at ? table.row_at(index) : table.rows[index];
    cells.resize(std::min(cells.size(), widths.size()));
    for (std::string& cell : cells) cell = printable(cell);
    return cells;
  };
  for (std::size_t index = 0; index < shown; ++index) {
    const Cells row = cells_of(index);
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], display_width(row[column]));
  }
  Cells titles;
  for (std::size_t column = 0; column < widths.size(); ++column) {
    titles.push_back(printable(table.columns[column].title));
    if (widths[column] != 0) widths[column] = std::max(widths[column], display_width(titles.back()));
  }
  const std::string header = lay_out_row(titles, table.columns, widths);
  if (!header.empty()) emit(body_indent, header, Tone::strong);
  for (std::size_t index = 0; index < shown; ++index) {
    const Cells row = cells_of(index);
    const std::string text = lay_out_row(row, table.columns, widths);
    if (!table.wraps_last_column || !text.ends_with(row.back())) {
      emit(body_indent, text, Tone::plain);
      continue;
    }
    const std::string prefix = text.substr(0, text.size() - row.back().size());
    wrap(prefix, display_width(prefix), row.back(), Tone::plain);
  }
  if (shown < count) line(fmt::format("... and {} more; --verbose or -f json shows all", format_count(count - shown)));
}

void Page::blank() { emit(0, "", Tone::plain); }

void Page::end_block() {
  if (!after_blank_) blank();
}

void Page::raw_line(std::string_view text) { emit(0, text, Tone::plain); }

std::string Page::bar(double percent, std::size_t cells) const {
  const double share = std::isfinite(percent) ? std::clamp(percent / 100, 0.0, 1.0) : 0.0;
  const auto filled = static_cast<std::size_t>(std::lround(share * static_cast<double>(cells)));
  std::string picture;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    picture += cell < filled ? (style_.unicode ? "█" : "#") : (style_.unicode ? "·" : ".");
  }
  return picture;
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
