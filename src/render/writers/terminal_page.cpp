#include "render/writers/terminal_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"
#include "render/writers/table_layout.hpp"

namespace aieutil {
namespace {

constexpr std::size_t body_indent = 2;
constexpr std::size_t fewest_rows = 2;
constexpr auto tone_codes = std::to_array<std::string_view>({"", "\x1b[1m", "\x1b[32m", "\x1b[33m", "\x1b[31m"});

}  // namespace

std::size_t TerminalPage::room_for(std::size_t usual) const {
  return style().verbose ? SIZE_MAX : std::min(usual, style().row_limit.value_or(usual));
}

void TerminalPage::blank() {
  if (!style().row_limit) emit("", Tone::plain);
}

void TerminalPage::emit(std::string_view safe_text, Tone tone) {
  after_blank_ = safe_text.empty();
  const std::string_view code = style().colour ? tone_codes.at(static_cast<std::size_t>(tone)) : "";
  output_.write(fmt::format("{}{}{}\n", code, safe_text, code.empty() ? "" : "\x1b[0m"));
}

void TerminalPage::wrap(std::string prefix, std::size_t hanging, std::string_view text, Tone tone) {
  const std::string safe = printable(text);
  const std::size_t screen = style().terminal_width.value_or(SIZE_MAX);
  std::string current = std::move(prefix);
  bool has_word = false;
  for (const std::string_view word : split(safe, ' ')) {
    const std::size_t length = display_width(word);
    const std::size_t end = display_width(current) + (has_word ? 1 : 0) + length;
    if (has_word ? end > width() : end > screen && !trim(current).empty()) {
      emit(current.erase(current.find_last_not_of(' ') + 1), tone);
      // A long path stays whole, so that it can be copied, and takes the room of the indent.
      current.assign(std::min(hanging, screen - std::min(screen, length)), ' ');
      has_word = false;
    }
    current.append(has_word ? " " : "").append(word);
    has_word = true;
  }
  emit(current, tone);
}

void TerminalPage::keep(std::size_t indent, std::string_view text, Tone tone) {
  const std::string safe = std::string(indent, ' ') + printable(text);
  if (display_width(safe) <= style().terminal_width.value_or(SIZE_MAX)) return emit(text.empty() ? "" : safe, tone);
  const std::size_t margin = std::min(safe.find_first_not_of(' '), width() / 2);
  wrap(std::string(margin, ' '), margin + 2, trim(text), tone);
}

void TerminalPage::heading(std::string_view text) { keep(0, text, Tone::strong); }

void TerminalPage::begin_part(std::string_view title, std::optional<Tile> /*tile*/) {
  end_block();
  paragraph(title, Tone::strong);
}

void TerminalPage::write(Kind kind, std::string_view text, Tone tone) {
  if (kind == Kind::line) return keep(body_indent, text, tone);
  wrap(std::string(body_indent, ' '), body_indent + 2, text, tone);
}

void TerminalPage::field(std::string_view label, std::string_view value) {
  definition(fmt::format("{:<20} :", label), 0, value);
}

void TerminalPage::definition(std::string_view term, std::size_t term_width, std::string_view meaning) {
  const std::string prefix = fmt::format("{:{}}{:<{}} ", "", body_indent, printable(term), term_width);
  wrap(prefix, display_width(prefix), meaning, Tone::plain);
}

void TerminalPage::table(const TextTable& table) {
  const std::size_t shown = std::min(table.size(), room_for(table.most_rows));
  const TableLayout layout(table, shown, *this);
  for (std::size_t part = 0; part < layout.parts(); ++part) {
    if (part != 0) blank();
    if (const std::string header = layout.header(part); !header.empty()) emit(header, Tone::strong);
    for (std::size_t index = 0; index < shown; ++index) {
      const auto [start, prose] = layout.line(part, table.row(index));
      prose.empty() ? emit(start, Tone::plain) : wrap(start, display_width(start), prose, Tone::plain);
    }
  }
  if (shown < table.size())
    line(fmt::format("... and {} more; --verbose or -f json shows all", format_count(table.size() - shown)));
}

void TerminalPage::end_block() {
  if (!after_blank_) blank();
}

std::string one_screen(const std::function<void(Page&)>& print, TextStyle style) {
  const std::size_t room = std::max<std::size_t>(style.terminal_height.value_or(SIZE_MAX), 3) - 1;
  style.is_live = true;
  for (;;) {
    StringOutput output;
    TerminalPage page(output, style);
    print(page);
    const std::vector<std::string_view> lines = split(output.text(), '\n');
    const std::size_t count = lines.size() - 1;
    if (count <= room || style.verbose) return output.text();
    if (style.row_limit && *style.row_limit <= fewest_rows) {
      return output.text().substr(0, static_cast<std::size_t>(lines[room - 1].data() - output.text().data())) +
             fmt::format("... and {}; choose with -r or --tile\n", count_of(count - room + 1, "more line"));
    }
    style.row_limit = style.row_limit ? *style.row_limit * 7 / 8 : room;
  }
}

std::string text_bar(double percent, std::size_t cells, bool unicode) {
  const auto filled = static_cast<std::size_t>(std::lround(percent / 100 * static_cast<double>(cells)));
  std::string picture;
  for (std::size_t cell = 0; cell < cells; ++cell)
    picture += cell < filled ? (unicode ? "█" : "#") : (unicode ? "·" : ".");
  return picture;
}

}  // namespace aieutil
