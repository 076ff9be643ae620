#include "completion/typed_line.hpp"

#include <utility>

namespace aieutil::cmd {

TypedLine read_typed_line(std::string_view line) {
  TypedLine typed;
  bool in_word = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    const bool bare = typed.open_quote == '\0';
    if (bare && std::string_view(" \t\n;|&").find(letter) != std::string_view::npos) {
      if (std::exchange(in_word, false)) typed.words.push_back(std::exchange(typed.current, {}));
      if (letter == ';' || letter == '|' || letter == '&') typed.words.clear();
      continue;
    }
    in_word = true;
    if (letter == '\\' && typed.open_quote != '\'') {
      if (++at < line.size()) typed.current += line[at];
    } else if (bare ? letter == '\'' || letter == '"' : letter == typed.open_quote) {
      typed.open_quote = bare ? letter : '\0';
    } else {
      typed.current += letter;
    }
  }
  if (!typed.words.empty()) typed.words.erase(typed.words.begin());
  return typed;
}

}  // namespace aieutil::cmd
