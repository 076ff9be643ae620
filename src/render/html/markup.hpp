#pragma once

#include <fmt/core.h>

#include <concepts>
#include <string>
#include <string_view>

#include "arch/coordinates.hpp"

namespace aieutil::html {

/// HTML in the making. Only a pattern that is written in our source is markup: whatever fills it stays text, in an
/// element or in a quoted attribute, unless it is `Markup` itself.
class Markup {
 public:
  /// `pattern` is as for `fmt::format`. A tile fills its place as "10,3".
  template <std::size_t Length, typename... Values>
  Markup& add(const char (&pattern)[Length], const Values&... values) {  // NOLINT(*-avoid-c-arrays)
    html_ += fmt::format(fmt::runtime(pattern), safe(values)...);
    return *this;
  }

  /// Quicker than `add` for long markup, which that copies twice.
  Markup& add_whole(const Markup& markup) {
    html_ += markup.html_;
    return *this;
  }
  void reserve(std::size_t bytes) { html_.reserve(bytes); }
  Markup& add_base64(std::string_view bytes);

  [[nodiscard]] const std::string& html() const { return html_; }
  [[nodiscard]] std::size_t size() const { return html_.size(); }
  [[nodiscard]] bool empty() const { return html_.empty(); }

 private:
  /// Text that is longer than any sentence of ours is cut, and ends in "...".
  static std::string safe(std::string_view text);
  static std::string safe(Tile tile);
  static std::string_view safe(const Markup& markup) { return markup.html_; }
  template <typename Number>
  static Number safe(Number number) requires std::integral<Number> || std::floating_point<Number> {
    return number;
  }

  std::string html_;
};

}  // namespace aieutil::html
