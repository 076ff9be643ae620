#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/source.hpp"

namespace aieutil {

enum class Encoding : std::uint8_t { plain, utf8_with_bom, utf16_little, utf16_big };

/// From the first bytes of a file. UTF-16 is recognised with or without its byte order mark.
[[nodiscard]] Encoding detect_encoding(std::string_view head);

/// The same text as UTF-8 without a byte order mark. Anything else passes through unchanged.
[[nodiscard]] SharedSource as_utf8(SharedSource source);

/// Reads text line by line in bounded memory, whatever its encoding and line ends (LF, CRLF or CR).
class LineReader {
 public:
  /// A longer line is delivered in pieces of this length, which share a line number.
  static constexpr std::size_t longest_line = 1 << 20;

  explicit LineReader(SharedSource source);

  /// The next line without its end. It is valid until the next call.
  [[nodiscard]] std::optional<std::string_view> next();
  /// Of the line last returned, from 1.
  [[nodiscard]] std::uint64_t line_number() const { return line_number_; }
  /// False if the line last returned had no line end: the file or the piece stopped there.
  [[nodiscard]] bool line_ended() const { return line_ended_; }

 private:
  bool refill();

  SharedSource source_;
  std::string buffer_;
  std::size_t position_ = 0;
  std::uint64_t source_offset_ = 0;
  std::uint64_t line_number_ = 0;
  bool line_ended_ = true;
  char line_end_ = '\n';
};

}  // namespace aieutil
