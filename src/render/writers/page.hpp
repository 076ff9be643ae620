#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arch/coordinates.hpp"
#include "base/units.hpp"

namespace aieutil {

struct Finding;

/// What the reader's screen can show.
struct TextStyle {
  /// Empty for a pipe or a file.
  std::optional<std::size_t> terminal_width;
  std::optional<std::size_t> terminal_height;
  bool colour = false;
  bool unicode = false;
  /// Show every row, and the details.
  bool verbose = false;
  /// The text is redrawn, so it leaves out what went before: samples, and the banner's rules.
  bool is_live = false;
  /// Set where the text would not fit the screen otherwise. Reports then give only the figures that matter most, and
  /// no list is longer than this.
  std::optional<std::size_t> row_limit;
};

enum class Align : std::uint8_t { left, right };

/// What a column may give up when a terminal is too narrow for its table.
enum class Squeeze : std::uint8_t {
  nothing,
  /// All of it, because other columns say the same in another unit.
  column,
  /// The start of each long name.
  names
};

struct TableColumn {
  std::string title;
  Align align = Align::left;
  Squeeze squeeze = Squeeze::nothing;
};

/// Text, a tile or a bar.
struct Cell {
  Cell() = default;
  // NOLINTBEGIN(google-explicit-constructor): a row is written as a list of what it holds.
  Cell(std::string words) : text(std::move(words)) {}
  Cell(const char* words) : text(words) {}
  /// In HTML, the row is marked when its tile is chosen.
  Cell(Tile place) : text(to_string(place)), tile(place) {}
  // NOLINTEND(google-explicit-constructor)

  /// A picture of a share that the cell before it gives as a figure. Empty if there is no share.
  [[nodiscard]] static Cell bar(std::optional<double> percent);

  std::string text;
  std::optional<Tile> tile;
  /// From 0 to 100.
  std::optional<double> bar_percent;
};

using TableRow = std::vector<Cell>;

struct TextTable {
  std::vector<TableColumn> columns;
  std::vector<TableRow> rows;
  /// In place of `rows`, for a long table: each row is made when it is needed, and none is kept.
  std::size_t row_count = 0;
  std::function<TableRow(std::size_t index)> row_at;
  /// Rows past `Page::room_for` this many give way to a line that says how to see them.
  std::size_t most_rows = 40;
  /// The last column is prose, which goes on in further lines rather than past the edge.
  bool wraps_last_column = false;

  [[nodiscard]] std::size_t size() const { return row_at ? row_count : rows.size(); }
  /// With a cell for every column, and all text printable.
  [[nodiscard]] TableRow row(std::size_t index) const;
};

enum class Tone : std::uint8_t { plain, strong, good, warning, bad };

/// A report describes its content to this once. `TerminalPage` and `HtmlPage` are the two ways to draw it. Each makes
/// all text safe, so callers hand over names as they are.
class Page {
 public:
  /// What prose is wrapped to, unless the terminal is narrower.
  static constexpr std::size_t usual_width = 100;

  explicit Page(TextStyle style) : style_(style) {}
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  virtual ~Page() = default;

  [[nodiscard]] const TextStyle& style() const { return style_; }
  [[nodiscard]] std::size_t width() const;
  /// From here on, prose is wrapped to at most this.
  void narrow_to(std::size_t columns) { most_width_ = columns; }
  /// How many items of a list to show, where a terminal that is not verbose shows `usual`.
  [[nodiscard]] virtual std::size_t room_for(std::size_t usual) const = 0;

  /// It has a picture of the array already, so a report need not draw one in letters.
  [[nodiscard]] virtual bool shows_array() const { return false; }

  /// Begins a report.
  virtual void heading(std::string_view text) = 0;
  /// Begins a part of a report, which may be about one tile.
  void subheading(std::string_view text, std::optional<Tile> tile = std::nullopt) { begin_part(text, tile); }
  /// The report's answer, in a sentence. HTML repeats it on its first screen.
  void verdict(std::string_view text, Tone tone) { write(Kind::verdict, text, tone); }
  /// Its blanks are kept.
  void line(std::string_view text, Tone tone = Tone::plain) { write(Kind::line, text, tone); }
  void paragraph(std::string_view text, Tone tone = Tone::plain) { write(Kind::paragraph, text, tone); }
  /// "Label                : value", as xbutil sets it. With no label, it adds a value to the field before it.
  virtual void field(std::string_view label, std::string_view value) = 0;
  /// A term, padded to `term_width`, and beside it what it means.
  virtual void definition(std::string_view term, std::size_t term_width, std::string_view meaning) = 0;
  /// A column that is empty in every row is left out.
  virtual void table(const TextTable& table) = 0;
  /// After a blank line, or as a part with a title. A table without rows gets neither.
  void table_below(const TextTable& rows);
  void table_titled(std::string_view title, const TextTable& rows);
  virtual void blank() = 0;
  /// Ends a part. On a terminal that is a blank line, unless the last line was one.
  virtual void end_block() = 0;
  /// At the margin, and never wrapped. It may carry escape codes if the style has colour, so the caller has made any
  /// name in it printable.
  virtual void raw_line(std::string_view text) = 0;

 protected:
  enum class Kind : std::uint8_t { verdict, line, paragraph };

 private:
  virtual void begin_part(std::string_view title, std::optional<Tile> tile) = 0;
  virtual void write(Kind kind, std::string_view text, Tone tone) = 0;

  TextStyle style_;
  std::size_t most_width_ = usual_width;
};

/// A paragraph for each: a warning if data was lost, otherwise a note.
void print_findings(const std::vector<Finding>& findings, Page& page);

/// "1,200", or "-" if it was not measured.
[[nodiscard]] std::string cycle_text(std::optional<Cycles> cycles);
/// "1,200 cycles (960 ns)"; without a clock, the cycles alone.
[[nodiscard]] std::string cycles_and_time(Cycles cycles, const std::optional<Clock>& clock);

/// The screen columns that printable UTF-8 text takes.
[[nodiscard]] std::size_t display_width(std::string_view text);

}  // namespace aieutil
