#include "formats/trace/word_reader.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <optional>

#include "base/text_source.hpp"

namespace aieutil::trace {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t text_bytes_per_read = 1 << 16;
/// More than a prefix, eight digits and a line end.
constexpr std::size_t word_lookahead = 16;
constexpr std::uint64_t each_byte = 0x0101010101010101;

bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
bool has_hex_prefix(const char* text) { return text[0] == '0' && (text[1] | ' ') == 'x'; }

/// A binary packet's header alone has two bytes in four that are not text.
bool is_mostly_text(std::string_view head) {
  const auto text = std::ranges::count_if(head, [](char c) { return is_blank(c) || (c >= ' ' && c <= '~'); });
  return 16 * static_cast<std::size_t>(text) >= 15 * head.size();
}

/// Whether all eight letters are hexadecimal digits. Adding to a 7-bit letter carries into its top bit at a bound.
constexpr bool are_hex_digits(std::uint64_t letters) {
  const auto between = [](std::uint64_t bytes, std::uint64_t low, std::uint64_t high) {
    return (bytes + (0x80 - low) * each_byte) & ~(bytes + (0x7F - high) * each_byte);
  };
  const std::uint64_t valid = between(letters, '0', '9') | between(letters | ' ' * each_byte, 'a', 'f');
  return (valid & ~letters & 0x80 * each_byte) == 0x80 * each_byte;
}

constexpr std::uint32_t value_of_hex_digits(std::uint64_t letters) {
  const std::uint64_t nibbles = (letters & 0x0F * each_byte) + 9 * (letters >> 6 & each_byte);
  const std::uint64_t bytes = (nibbles * 0x1001 >> 8) & 0x00FF00FF00FF00FF;
  const std::uint64_t halves = (bytes * 0x1000001 >> 16) & 0x0000FFFF0000FFFF;
  return static_cast<std::uint32_t>(halves * 0x1000000000001 >> 32);
}

/// Without "0x" the writers give all eight digits, so fewer at the very end mean that the file was cut.
std::optional<std::uint32_t> parse_word(std::string_view token, bool ends_file) {
  const bool prefixed = token.size() > 2 && has_hex_prefix(token.data());
  if (prefixed) token.remove_prefix(2);
  std::uint32_t word = 0;
  const auto result = std::from_chars(token.data(), token.data() + token.size(), word, 16);
  if (token.size() > 8 || result.ptr != token.data() + token.size()) return std::nullopt;
  if (ends_file && !prefixed && token.size() < 8 && word != 0) return std::nullopt;
  return word;
}

}  // namespace

WordReader::WordReader(SharedSource source, bool binary) : source_(std::move(source)) {
  if (binary) return;
  is_text_ = is_mostly_text(text_head(*source_, 4096));
  if (is_text_) source_ = as_utf8(source_);
}

std::size_t WordReader::read(std::span<std::uint32_t> words) {
  const std::size_t count = is_text_ ? read_text(words) : read_binary(words);
  words_read_ += count;
  return count;
}

double WordReader::fraction_read() const {
  return source_ended() ? 1 : static_cast<double>(offset_) / static_cast<double>(source_->size());
}

std::size_t WordReader::read_binary(std::span<std::uint32_t> words) {
  const std::size_t bytes = source_->read_at(offset_, {reinterpret_cast<char*>(words.data()), words.size_bytes()});
  offset_ += bytes;
  const std::size_t whole = bytes / 4;
  if (bytes % 4 == 0 || words[whole] << (32 - 8 * (bytes % 4)) == 0) return whole;
  words[whole] = unreadable_word;
  return whole + 1;
}

void WordReader::refill() {
  text_.erase(0, std::exchange(position_, 0));
  const std::size_t kept = text_.size();
  text_.resize(kept + text_bytes_per_read);
  const std::size_t count = source_->read_at(offset_, std::span(text_).subspan(kept));
  offset_ = count < text_bytes_per_read ? source_->size() : offset_ + count;
  text_.resize(kept + count);
}

/// Lines of eight digits, which are nearly all lines, eight letters at a time.
std::size_t WordReader::read_usual_lines(std::span<std::uint32_t> words) {
  if (text_.size() < word_lookahead) return 0;
  const char* at = text_.data() + position_;
  const char* const last = text_.data() + text_.size() - word_lookahead;
  std::size_t count = 0;
  for (; count < words.size() && at <= last; ++count) {
    const char* digits = at;
    // Branches, not arithmetic: a file keeps to one layout, so the next line's place is then known in advance.
    if (has_hex_prefix(at)) digits = at + 2;
    std::uint64_t letters = 0;
    std::memcpy(&letters, digits, sizeof letters);
    if (!are_hex_digits(letters)) break;
    if (digits[8] == '\n') {
      at = digits + 9;
    } else if (digits[8] == '\r' && digits[9] == '\n') {
      at = digits + 10;
    } else {
      break;
    }
    words[count] = value_of_hex_digits(letters);
  }
  position_ = static_cast<std::size_t>(at - text_.data());
  line_ += count;
  return count;
}

std::size_t WordReader::read_text(std::span<std::uint32_t> words) {
  std::size_t count = 0;
  while ((count += read_usual_lines(words.subspan(count))) < words.size()) {
    if (text_.size() - position_ < word_lookahead && !source_ended()) refill();
    const std::string_view ahead = std::string_view(text_).substr(position_, word_lookahead);
    if (ahead.empty()) break;
    const auto length = static_cast<std::size_t>(std::find_if(ahead.begin(), ahead.end(), is_blank) - ahead.begin());
    if (length == 0) {
      if (ahead.front() == '\n' || (ahead.front() == '\r' && !ahead.starts_with("\r\n"))) ++line_;
      ++position_;
    } else if (const auto word = parse_word(ahead.substr(0, length), length == ahead.size())) {
      position_ += length;
      words[count++] = *word;
    } else {
      words[count] = skip_unreadable(words_read_ + count);
      ++count;
    }
  }
  return count;
}

std::uint32_t WordReader::skip_unreadable(std::uint64_t word_index) {
  if (unreadable_.size() < most_unreadable_kept) {
    const std::string_view start = std::string_view(text_).substr(position_, 80);
    unreadable_.push_back(
        {.word_index = word_index, .line = line_, .text = std::string(start.substr(0, start.find_first_of("\r\n")))});
  }
  while ((position_ = std::min(text_.find_first_of("\r\n", position_), text_.size())) == text_.size() &&
         !source_ended()) {
    refill();
  }
  return unreadable_word;
}

}  // namespace aieutil::trace
