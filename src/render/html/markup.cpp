#include "render/html/markup.hpp"

#include "base/text.hpp"

namespace aieutil::html {

std::string Markup::safe(std::string_view text) {
  constexpr std::size_t longest = 2000;
  std::string html;
  for (const char letter : printable(text.substr(0, longest))) {
    switch (letter) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '"': html += "&quot;"; break;
      default: html += letter;
    }
  }
  return text.size() > longest ? html + "..." : html;
}

std::string Markup::safe(Tile tile) { return fmt::format("{},{}", tile.column.value, tile.row.value); }

Markup& Markup::add_base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::uint32_t bits = 0;
  unsigned count = 0;
  for (const char byte : bytes) {
    bits = bits << 8 | static_cast<unsigned char>(byte);
    for (count += 8; count >= 6; count -= 6) html_ += digits[bits >> (count - 6) & 63];
  }
  // Browsers need no padding.
  if (count != 0) html_ += digits[bits << (6 - count) & 63];
  return *this;
}

}  // namespace aieutil::html
