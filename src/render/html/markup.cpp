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
  const std::size_t before = html_.size();
  html_.resize(before + (bytes.size() + 2) / 3 * 4);
  char* out = html_.data() + before;
  const auto byte = [bytes](std::size_t at) { return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U; };
  for (std::size_t at = 0; at < bytes.size(); at += 3, out += 4) {
    const std::uint32_t bits = byte(at) << 16 | byte(at + 1) << 8 | byte(at + 2);
    out[0] = digits[bits >> 18];
    out[1] = digits[bits >> 12 & 63];
    out[2] = digits[bits >> 6 & 63];
    out[3] = digits[bits & 63];
  }
  // Browsers need no padding.
  html_.resize(before + (4 * bytes.size() + 2) / 3);
  return *this;
}

}  // namespace aieutil::html
