#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/source.hpp"

namespace aieutil {

/// The encoding that the file's byte order mark names: "UTF-8", "UTF-16LE" or "UTF-16BE". Empty if it has no mark.
[[nodiscard]] std::string_view marked_encoding(const Source& source);

/// The same text as UTF-8 without a byte order mark; what cannot be decoded becomes U+FFFD. A file that has no mark
/// passes through unchanged.
[[nodiscard]] SharedSource as_utf8(SharedSource source);
/// The text of the first `count` bytes: enough to recognise a format.
[[nodiscard]] std::string text_head(const Source& source, std::size_t count);

/// For a file that is about to be refused: throws the cause if it is UTF-16 without a byte order mark.
void refuse_unmarked_utf16(const Source& source);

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
