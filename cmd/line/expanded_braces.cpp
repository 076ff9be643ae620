#include "line/expanded_braces.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::cmd {
namespace {

bool is_number(std::string_view word) { return parse_unsigned(word).has_value(); }

/// What was typed, if `words` begins with all the expansions of one selector. Each of its tiles doubles their number.
std::optional<std::string> selector_behind(std::span<const std::string> words) {
  const std::string key = words.front().substr(0, words.front().rfind('=') + 1);
  const auto others = std::ranges::find_if_not(words, [&](const std::string& word) { return word.starts_with(key); });
  const auto count = static_cast<std::size_t>(others - words.begin());
  if (key.find("tile_based_") == std::string::npos || (count != 2 && count != 4)) return std::nullopt;
  const auto first = split(std::string_view(words.front()).substr(key.size()), ':');
  const auto last = split(std::string_view(words[count - 1]).substr(key.size()), ':');
  if (first.size() != last.size() || first.size() < count / 2) return std::nullopt;
  std::vector<std::string> fields;
  for (std::size_t at = 0; at < first.size(); ++at) {
    const bool is_tile = at < count / 2;
    if (is_tile ? !is_number(first[at]) || !is_number(last[at]) : first[at] != last[at]) return std::nullopt;
    fields.push_back(is_tile ? fmt::format("{{{},{}}}", first[at], last[at]) : std::string(first[at]));
  }
  return key.substr(key.starts_with("--") ? key.find('=') + 1 : 0) + join(fields, ":");
}

}  // namespace

void refuse_expanded_braces(std::span<const std::string> words) {
  for (; words.size() > 1 && words.front() != "--"; words = words.subspan(1)) {
    if (const std::optional<std::string> selector = selector_behind(words)) {
      throw UsageError("the shell has expanded the braces of a selector; put it in quotes: --set '{}'",
                       printable(*selector));
    }
    if ((words[0] == "--tile" || words[0] == "inject") && words.size() > 2 && is_number(words[1]) &&
        is_number(words[2])) {
      throw UsageError("a tile is one word, and a shell makes two of {{{0},{1}}}; write {0},{1}", words[1], words[2]);
    }
  }
}

}  // namespace aieutil::cmd
