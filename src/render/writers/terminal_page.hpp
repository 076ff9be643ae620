#pragma once

#include "base/output.hpp"
#include "render/writers/page.hpp"

namespace aieutil {

/// Draws reports as text. On a terminal, nothing but a single word can be wider than the screen.
class TerminalPage final : public Page {
 public:
  TerminalPage(Output& output, TextStyle style) : Page(style), output_(output) {}

  [[nodiscard]] std::size_t room_for(std::size_t usual) const override;
  /// At the margin. All else is indented by two.
  void heading(std::string_view text) override;
  void field(std::string_view label, std::string_view value) override;
  void definition(std::string_view term, std::size_t term_width, std::string_view meaning) override;
  void table(const TextTable& table) override;
  void blank() override;
  void end_block() override;
  void raw_line(std::string_view text) override { emit(text, Tone::plain); }

 private:
  void begin_part(std::string_view title, std::optional<Tile> tile) override;
  void write(Kind kind, std::string_view text, Tone tone) override;

  void emit(std::string_view safe_text, Tone tone);
  /// Each line but the first is indented by `hanging`.
  void wrap(std::string prefix, std::size_t hanging, std::string_view text, Tone tone);
  /// As it is, unless it is wider than the terminal.
  void keep(std::size_t indent, std::string_view text, Tone tone);

  Output& output_;
  bool after_blank_ = false;
};

/// The text that `print` describes, with as many rows as fit the terminal's height above the cursor's line.
[[nodiscard]] std::string one_screen(const std::function<void(Page&)>& print, TextStyle style);

/// A bar `cells` wide, filled to `percent`, which is from 0 to 100.
[[nodiscard]] std::string text_bar(double percent, std::size_t cells, bool unicode);

}  // namespace aieutil
