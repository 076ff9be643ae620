#include "line/arguments.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/lists.hpp"

namespace aieutil::cmd {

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

}  // namespace aieutil::cmd
