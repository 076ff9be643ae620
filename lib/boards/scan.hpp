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

/// Whether `format` matches anywhere in `text`.
[[nodiscard]] bool mentions(std::string_view text, std::string_view format);

[[nodiscard]] constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

}  // namespace aieutil::boards
