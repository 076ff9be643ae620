#include "line/arguments.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/lists.hpp"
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

std::optional<std::string> Arguments::value(std::string_view flag) const {
  const std::vector<std::string> given = all(flag);
  return given.empty() ? std::nullopt : std::optional(given.back());
}

std::vector<std::string> Arguments::all(std::string_view flag) const {
  const auto found = values.find(flag);
  return found == values.end() ? std::vector<std::string>{} : found->second;
}

void Arguments::forbid_with(std::string_view flag, std::initializer_list<std::string_view> others) const {
  for (const std::string_view other : others) {
    if (has(flag) && has(other)) throw UsageError("--{} and --{} cannot be used together", flag, other);
  }
}

NamedLine split_off_command(std::span<const std::string> words) {
  // Before the name is known, a flag is read as the command with the most flags would read it.
  const std::vector<Flag> flags = flags_of(find_command("examine"));
  NamedLine line;
  bool value_due = false;
  for (const std::string& word : words) {
    if (!value_due && contains(command_words(line.name), word)) {
      line.name += (line.name.empty() ? "" : " ") + word;
      continue;
    }
    line.rest.push_back(word);
    const Flag* flag = value_due ? nullptr : find_flag(flags, word);
    value_due = flag != nullptr && flag->arity != Arity::flag && (word.size() == 2 || word[1] == '-');
  }
  return line;
}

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
