#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "base/output.hpp"

namespace aieutil::timeline {

/// Lets a writer format records in place, with one check for room per record.
class ByteBuffer {
 public:
  explicit ByteBuffer(Output& output) : output_(output), bytes_(usual_size) {}

  /// Where up to `count` bytes may be put. `keep` then says how far they went.
  [[nodiscard]] char* room(std::size_t count) {
    if (bytes_.size() - used_ < count) {
      flush();
      if (bytes_.size() < count) bytes_.resize(count);
    }
    return bytes_.data() + used_;
  }
  void keep(const char* end) { used_ = static_cast<std::size_t>(end - bytes_.data()); }
  void append(std::string_view text);
  /// Calls `put_item(out, item)`, which may use `room_each` bytes and returns the end of what it wrote.
  template <typename Item, typename PutItem>
  void append_each(std::span<const Item> items, std::size_t room_each, PutItem put_item) {
    constexpr std::size_t items_per_check = 64;
    while (!items.empty()) {
      const std::span<const Item> some = items.first(std::min(items.size(), items_per_check));
      char* out = room(some.size() * room_each);
      for (const Item& item : some) out = put_item(out, item);
      keep(out);
      items = items.subspan(some.size());
    }
  }
  void flush() {
    output_.write({bytes_.data(), used_});
    used_ = 0;
  }

 private:
  static constexpr std::size_t usual_size = 1 << 18;

  Output& output_;
  std::vector<char> bytes_;
  std::size_t used_ = 0;
};

/// Each `put` function returns the end of what it wrote.
inline char* put(char* out, std::string_view text) {
  std::memcpy(out, text.data(), text.size());
  return out + text.size();
}

inline void ByteBuffer::append(std::string_view text) {
  if (!text.empty()) keep(put(room(text.size()), text));
}

/// The digit values of a number below 10^8, one to a byte, in the order in which they are printed. Each step halves
/// every field at once, dividing by multiplication.
[[nodiscard]] constexpr std::uint64_t eight_digits(std::uint32_t number) {
  static_assert(std::endian::native == std::endian::little);
  const std::uint64_t fours = number / 10000 | std::uint64_t{number % 10000} << 32;
  const std::uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
  const std::uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
  const std::uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000F;
  return tens | (pairs - 10 * tens) << 8;
}

/// Writes eight bytes, of which the digits after the first `skipped` count.
inline char* put_digits(char* out, std::uint64_t digits, unsigned skipped) {
  const std::uint64_t letters = (digits | 0x3030303030303030) >> (8 * skipped);
  std::memcpy(out, &letters, sizeof letters);
  return out + sizeof letters - skipped;
}

inline char* put_short_decimal(char* out, std::uint32_t number) {
  constexpr std::uint64_t last_digit = std::uint64_t{1} << 56;
  const std::uint64_t digits = eight_digits(number);
  return put_digits(out, digits, static_cast<unsigned>(std::countr_zero(digits | last_digit)) / 8);
}

/// The room that `put_decimal` needs.
constexpr std::size_t decimal_room = 24;

inline char* put_decimal(char* out, std::uint64_t number) {
  constexpr std::uint64_t group = 100'000'000;
  if (number < group) return put_short_decimal(out, static_cast<std::uint32_t>(number));
  out = put_decimal(out, number / group);
  return put_digits(out, eight_digits(static_cast<std::uint32_t>(number % group)), 0);
}

/// Remembers the text of the last number. The leading digits of a time seldom differ from those of the one before.
template <char* (*PutNumber)(char*, std::uint64_t)>
class RememberedNumber {
 public:
  /// Needs `decimal_room`.
  char* put(char* out, std::uint64_t number) {
    if (number != number_) [[unlikely]]
      remember(number);
    std::memcpy(out, text_.data(), text_.size());
    return out + length_;
  }

 private:
  [[gnu::noinline]] void remember(std::uint64_t number) {
    number_ = number;
    length_ = static_cast<std::size_t>(PutNumber(text_.data(), number) - text_.data());
  }

  std::uint64_t number_ = UINT64_MAX;
  std::size_t length_ = 0;
  std::array<char, decimal_room> text_{};
};

}  // namespace aieutil::timeline
