#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace aieutil::cmd {

/// A command line up to the cursor, with the shell's quoting taken off. Nothing in it is expanded or run.
struct TypedLine {
  /// Of the last command on the line, without the program's name.
  std::vector<std::string> words;
  /// The word being completed, which may be empty.
  std::string current;
  /// The quotation mark that `current` has opened and not closed, or 0.
  char open_quote = '\0';
};

[[nodiscard]] TypedLine read_typed_line(std::string_view line);

}  // namespace aieutil::cmd
