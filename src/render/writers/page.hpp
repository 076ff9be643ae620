#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/output.hpp"

namespace aieutil {

/// What the reader's screen can show.
struct TextStyle {
  /// Empty for a pipe or a file.
  std::optional<std::size_t> terminal_width;
  bool colour = false;
  bool unicode = false;
  /// Show every row, and the details.
  bool verbose = false;
};

enum class Align : std::uint8_t { left, right };

struct TableColumn {
  std::string title;
  Align align = Align::left;
};

struct TextTable {
  std::vector<TableColumn> columns;
  std::vector<std::vector<std::string>> rows;
  /// In place of `rows`, for a long table: each row is made when it is needed, and none is kept.
  std::size_t row_count = 0;
  std::function<std::vector<std::string>(std::size_t index)> row_at;
  /// Unless the page is verbose, rows past this many give way to a line that says how to see them.
  std::size_t most_rows = 40;
  /// The last column is prose, which goes on in further lines rather than past the edge.
  bool wraps_last_column = false;
};

enum class Tone : std::uint8_t { plain, strong, good, warning, bad };

/// Lays out a text report. Everything passed in is made safe for a terminal, so callers hand over names as they are.
class Page {
 public:
  /// What prose is wrapped to, unless the terminal is narrower.
  static constexpr std::size_t usual_width = 100;

  Page(Output& output, TextStyle style) : output_(output), style_(style) {}

  [[nodiscard]] const TextStyle& style() const { return style_; }
  [[nodiscard]] std::size_t width() const;

  /// At the margin. All else is indented by two.
  void heading(std::string_view text);
  /// Not wrapped, and kept to the letter.
  void line(std::string_view text, Tone tone = Tone::plain);
  /// Wrapped, with the later lines indented further.
  void paragraph(std::string_view text, Tone tone = Tone::plain);
  /// "Label                : value", as xbutil sets it.
  void field(std::string_view label, std::string_view value);
  /// A term, padded to `term_width`, and beside it what it means.
  void definition(std::string_view term, std::size_t term_width, std::string_view meaning);
  /// A column that is empty in every row is left out.
  void table(const TextTable& table);
  void blank();
  /// A blank line, unless the last line was one.
  void end_block();
  /// For a picture that carries its own escape codes. The caller has made any name in it printable.
  void raw_line(std::string_view text);

  /// A bar `cells` wide, filled to `percent`.
  [[nodiscard]] std::string bar(double percent, std::size_t cells = 10) const;

 private:
  void emit(std::size_t indent, std::string_view safe_text, Tone tone);
  void wrap(std::string first_prefix, std::size_t hanging_indent, std::string_view text, Tone tone);

  Output& output_;
  TextStyle style_;
  bool after_blank_ = false;
};

/// The screen columns that printable UTF-8 text takes.
[[nodiscard]] std::size_t display_width(std::string_view text);

}  // namespace aieutil
