#include "base/text_source.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/spool.hpp"

namespace aieutil {
namespace {

constexpr std::size_t text_chunk = 1 << 16;
constexpr std::uint32_t replacement_character = 0xFFFD;

void append_utf8(std::string& text, std::uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const unsigned following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xFF80U >> following | code >> (6 * following));
  for (unsigned left = following; left > 0; --left) text += static_cast<char>(0x80U | (code >> (6 * left - 6) & 0x3FU));
}

SharedSource transcode_utf16(const Source& source, bool little_endian) {
  if (source.size() % 2 != 0) {
    throw Error("{}: UTF-16 text ends in the middle of a character; save the file again, as UTF-8", source.name());
  }
  SpoolOutput converted(source.name());
  std::string chunk(text_chunk, '\0');
  std::string text;
  std::uint32_t high_surrogate = 0;
  for (std::uint64_t offset = 0; offset < source.size(); offset += text_chunk) {
    const std::size_t count = source.read_at(offset, chunk);
    for (std::size_t at = 0; at + 1 < count; at += 2) {
      const std::uint32_t low = static_cast<unsigned char>(chunk[at + (little_endian ? 0 : 1)]);
      const std::uint32_t high = static_cast<unsigned char>(chunk[at + (little_endian ? 1 : 0)]);
      const std::uint32_t unit = high << 8 | low;
      const std::uint32_t pending = std::exchange(high_surrogate, 0);
      if (unit >= 0xDC00 && unit <= 0xDFFF) {
        append_utf8(text, pending == 0 ? replacement_character : 0x10000 + ((pending & 0x3FF) << 10 | (unit & 0x3FF)));
        continue;
      }
      if (pending != 0) append_utf8(text, replacement_character);
      if (unit >= 0xD800 && unit <= 0xDBFF) {
        high_surrogate = unit;
      } else if (unit != 0xFEFF) {
        append_utf8(text, unit);
      }
    }
    converted.write(std::exchange(text, {}));
  }
  return converted.finish();
}

/// True if every other byte, from `first`, is ASCII text and the bytes between them are 0.
bool is_widened_ascii(std::string_view head, std::size_t first) {
  for (std::size_t at = 0; at + 1 < head.size(); at += 2) {
    const char letter = head[at + first];
    const bool text = (letter >= ' ' && letter <= '~') || letter == '\n' || letter == '\r' || letter == '\t';
    if (!text || head[at + 1 - first] != '\0') return false;
  }
  return head.size() >= 4;
}

}  // namespace

Encoding detect_encoding(std::string_view head) {
  head = head.substr(0, 32);
  if (head.starts_with("\xEF\xBB\xBF")) return Encoding::utf8_with_bom;
  if (head.starts_with("\xFF\xFE") || is_widened_ascii(head, 0)) return Encoding::utf16_little;
  if (head.starts_with("\xFE\xFF") || is_widened_ascii(head, 1)) return Encoding::utf16_big;
  return Encoding::plain;
}

SharedSource as_utf8(SharedSource source) {
  const Encoding encoding = detect_encoding(source->head(32));
  if (encoding == Encoding::plain) return source;
  if (encoding == Encoding::utf8_with_bom) return slice_source(source, 3, source->size());
  return transcode_utf16(*source, encoding == Encoding::utf16_little);
}

LineReader::LineReader(SharedSource source) : source_(as_utf8(std::move(source))) {
  refill();
  if (buffer_.find('\n') == std::string::npos && buffer_.find('\r') != std::string::npos) line_end_ = '\r';
}

bool LineReader::refill() {
  buffer_.erase(0, std::exchange(position_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + text_chunk);
  const std::size_t count = source_->read_at(source_offset_, std::span(buffer_).subspan(kept));
  source_offset_ += count;
  buffer_.resize(kept + count);
  return count != 0;
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = buffer_.find(line_end_, position_);
  while (end == std::string::npos && buffer_.size() - position_ < longest_line) {
    const std::size_t searched = buffer_.size() - position_;
    if (!refill()) break;
    end = buffer_.find(line_end_, searched);
  }
  if (end == std::string::npos && position_ == buffer_.size()) return std::nullopt;
  if (line_ended_) ++line_number_;
  line_ended_ = end != std::string::npos;
  std::string_view line = std::string_view(buffer_).substr(position_, line_ended_ ? end - position_ : longest_line);
  position_ += line.size() + (line_ended_ ? 1 : 0);
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace aieutil
