#include "boards/scan.hpp"

#include <charconv>

namespace aieutil::boards {
namespace {

const char* skip_blanks(const char* at, const char* end) {
  while (at != end && (*at == ' ' || *at == '\t')) ++at;
  return at;
}

constexpr char lowered(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter; }

}  // namespace

std::optional<std::string_view> scan(std::string_view text, std::string_view format, std::span<std::uint64_t> numbers) {
  const char* at = text.data();
  const char* const end = at + text.size();
  auto number = numbers.begin();
  for (const char wanted : format) {
    if (wanted == ' ') {
      at = skip_blanks(at, end);
    } else if (wanted == '%') {
      std::uint64_t value = 0;
      const auto [after, error] = std::from_chars(at, end, value);
      if (error != std::errc{}) return std::nullopt;
      if (number != numbers.end()) *number++ = value;
      at = after;
    } else if (at == end || lowered(*at++) != wanted) {
      return std::nullopt;
    }
  }
  return std::string_view(at, end);
}

bool consume(std::string_view& text, std::string_view format, std::span<std::uint64_t> numbers) {
  const std::optional<std::string_view> rest = scan(text, format, numbers);
  if (rest) text = *rest;
  return rest.has_value();
}

std::uint64_t consume_name(std::string_view& text, std::span<const std::string_view> names) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (consume(text, names[index])) return index + 1;
  }
  return 0;
}

bool mentions(std::string_view text, std::string_view format) {
  for (; !text.empty(); text.remove_prefix(1)) {
    if (lowered(text.front()) == format.front() && scan(text, format)) return true;
  }
  return false;
}

}  // namespace aieutil::boards
