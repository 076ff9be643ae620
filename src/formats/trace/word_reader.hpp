#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace aieutil::trace {

/// Stands for text that is no word, and for a word that the file's end cut. It is neither a header nor a frame.
constexpr std::uint32_t unreadable_word = 0xF7F7F7F7;

struct UnreadableText {
  std::uint64_t word_index = 0;
  std::uint64_t line = 0;
  std::string text;
};

/// Reads 32-bit words from little-endian bytes, or from hexadecimal text with or without "0x".
class WordReader {
 public:
  static constexpr std::size_t most_unreadable_kept = 32;

  /// Looks at the content unless `binary` is set.
  WordReader(SharedSource source, bool binary);

  /// Fills `words` and returns the count, which is short only at the end.
  std::size_t read(std::span<std::uint32_t> words);

  /// How much has been read, from 0 to 1.
  [[nodiscard]] double fraction_read() const;
  /// The first few.
  [[nodiscard]] const std::vector<UnreadableText>& unreadable() const { return unreadable_; }

 private:
  std::size_t read_binary(std::span<std::uint32_t> words);
  std::size_t read_text(std::span<std::uint32_t> words);
  std::size_t read_usual_lines(std::span<std::uint32_t> words);
  /// The rest of the line from `position_`, which is no word.
  std::uint32_t skip_unreadable(std::uint64_t word_index);
  void refill();
  [[nodiscard]] bool source_ended() const { return offset_ == source_->size(); }

  SharedSource source_;
  bool is_text_ = false;
  std::uint64_t offset_ = 0;
  std::uint64_t words_read_ = 0;
  std::uint64_t line_ = 1;
  std::string text_;
  std::size_t position_ = 0;
  std::vector<UnreadableText> unreadable_;
};

}  // namespace aieutil::trace
