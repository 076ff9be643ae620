#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace aieutil::boards {

/// Matches the start of `text` against a kernel's format, and returns the rest. In `format`, which is in lower case,
/// a letter matches either case, a blank any run of blanks, and '%' a decimal number, which goes into `numbers`.
[[nodiscard]] std::optional<std::string_view> scan(std::string_view text, std::string_view format,
                                                   std::span<std::uint64_t> numbers = {});

/// Moves `text` past `format` if it matches.
bool consume(std::string_view& text, std::string_view format, std::span<std::uint64_t> numbers = {});
/// Moves `text` past the first of `names` that it starts with, and gives its position from 1; 0 for none.
std::uint64_t consume_name(std::string_view& text, std::span<const std::string_view> names);
[[nodiscard]] inline bool starts_with_any(std::string_view text, std::span<const std::string_view> formats) {
  return consume_name(text, formats) != 0;
}
/// Whether `format` matches anywhere in `text`.
[[nodiscard]] bool mentions(std::string_view text, std::string_view format);

[[nodiscard]] constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

}  // namespace aieutil::boards
