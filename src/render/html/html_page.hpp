#pragma once

#include "render/html/markup.hpp"
#include "render/writers/page.hpp"

namespace aieutil::html {

/// "good", "warning": the class that the style sheet knows.
[[nodiscard]] std::string_view class_of(Tone tone);

/// Draws reports as HTML. A report may take most of the bytes that are left, and says so if it needs more.
class HtmlPage final : public Page {
 public:
  struct Report {
    std::string title;
    Markup body;
    /// Empty if it has none.
    std::string verdict;
    Tone tone = Tone::plain;
  };

  HtmlPage(bool verbose, std::size_t most_bytes);

  [[nodiscard]] std::size_t room_for(std::size_t usual) const override;
  [[nodiscard]] bool shows_array() const override { return true; }
  void heading(std::string_view text) override;
  void field(std::string_view label, std::string_view value) override;
  void definition(std::string_view term, std::size_t term_width, std::string_view meaning) override;
  void table(const TextTable& table) override;
  void blank() override { enter(Block::none); }
  void end_block() override;
  void raw_line(std::string_view text) override { write(Kind::line, text, Tone::plain); }

  /// Ends the page.
  [[nodiscard]] std::vector<Report> take_reports();

 private:
  enum class Block : std::uint8_t { none, fields };

  void begin_part(std::string_view title, std::optional<Tile> tile) override;
  void write(Kind kind, std::string_view text, Tone tone) override;
  /// False if the report has no room for more.
  bool enter(Block block);
  [[nodiscard]] bool is_full() const { return reports_.back().body.size() >= room_; }
  Markup& body() { return reports_.back().body; }

  std::vector<Report> reports_;
  std::size_t bytes_left_;
  /// For the present report.
  std::size_t room_ = 0;
  std::size_t tile_parts_ = 0;
  bool is_cut_ = false;
  bool in_tile_part_ = false;
  Block block_ = Block::none;
};

}  // namespace aieutil::html
