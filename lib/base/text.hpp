#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace aieutil {

[[nodiscard]] std::string to_lower(std::string_view text);
[[nodiscard]] std::string to_upper(std::string_view text);
[[nodiscard]] bool equal_ignoring_case(std::string_view left, std::string_view right);
/// Without the blanks, tabs and line ends at either end.
[[nodiscard]] std::string_view trim(std::string_view text);
/// Keeps empty parts. The parts point into `text`.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);
/// "1 tile", "1,200 tiles".
[[nodiscard]] std::string count_of(std::uint64_t count, std::string_view noun);

/// The whole text must be the number: decimal, or hexadecimal after "0x".
[[nodiscard]] std::optional<std::uint64_t> parse_unsigned(std::string_view text);
/// The whole text must be a finite decimal number.
[[nodiscard]] std::optional<double> parse_real(std::string_view text);

/// The candidate that `word` is most likely a slip for, if any is close.
[[nodiscard]] std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates);
/// "did you mean 'x'?" when a candidate is close, else "choose one of: a, b, c".
[[nodiscard]] std::string suggest(std::string_view word, std::span<const std::string> candidates);

/// Safe for a terminal: control characters and invalid UTF-8 become \xNN.
[[nodiscard]] std::string printable(std::string_view text);
/// A user's text for a message: printable, cut to a readable length, in single quotes.
[[nodiscard]] std::string quote(std::string_view text);

/// The `name` of each row of a table.
template <typename Rows>
[[nodiscard]] std::vector<std::string> names_of(const Rows& rows) {
  std::vector<std::string> names;
  names.reserve(std::size(rows));
  for (const auto& row : rows) names.emplace_back(row.name);
  return names;
}

}  // namespace aieutil
