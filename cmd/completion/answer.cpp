#include "completion/answer.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "completion/candidates.hpp"

namespace aieutil::cmd {
namespace {

bool must_go_on(std::string_view word) { return word.ends_with('=') || word.ends_with(':') || word.ends_with('/'); }

bool is_plain(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || byte >= 0x80 ||
         std::string_view("_-.,:=/+@%").find(letter) != std::string_view::npos;
}

/// What to type for `text`, inside the quotation mark that is open, if any.
std::string quoted_for_bash(std::string_view text, char open_quote) {
  std::string typed;
  for (const char letter : text) {
    const bool expands = open_quote == '"' && std::string_view("$`\\!").find(letter) != std::string_view::npos;
    if (open_quote == '\0' && !is_plain(letter)) {
      typed += {'\\', letter};
    } else if (letter == open_quote || expands) {
      typed += {open_quote, '\\', letter, open_quote};
    } else {
      typed += letter;
    }
  }
  return typed;
}

void fit_to_bash(std::vector<std::string>& words, const TypedLine& line, std::string_view tail) {
  // Within quotation marks bash passes the tail without the opening one.
  const std::string opening = line.open_quote == '\0' ? "" : std::string(1, line.open_quote);
  const std::size_t replaced = read_typed_line(opening + std::string(tail)).current.size();
  const std::size_t kept = line.current.size() - std::min(replaced, line.current.size());
  for (std::string& word : words) word = quoted_for_bash(std::string_view(word).substr(kept), line.open_quote);
}

std::vector<std::string> paths_beginning(const std::string& typed, bool folders_only) {
  const std::string folder = typed.substr(0, typed.rfind('/') + 1);
  std::vector<std::string> paths;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const std::string name = entry.path().filename().string();
    const bool is_folder = entry.is_directory(ignored);
    const bool hidden = name.starts_with('.') && typed == folder;
    if (!(folder + name).starts_with(typed) || hidden || printable(name) != name || (folders_only && !is_folder))
      continue;
    paths.push_back(folder + name + (is_folder ? "/" : ""));
  }
  return paths;
}

/// Tcsh puts a blank after a lone match, so one that must go on is replaced by its continuations.
Candidates carried_on(TypedLine line, boards::Kernel& kernel) {
  Candidates found;
  do {
    Candidates next = candidates_for(line, kernel);
    if (next.paths != Candidates::Paths::none)
      next.words = paths_beginning(line.current, next.paths == Candidates::Paths::folders);
    if (next.words.empty() && !found.words.empty()) break;
    found = std::move(next);
    if (found.words.size() != 1 || found.words.front() == line.current) break;
    line.current = found.words.front();
  } while (must_go_on(line.current));
  return found;
}

void answer_tcsh(Environment& environment) {
  const char* line = std::getenv("COMMAND_LINE");
  for (std::string& word : carried_on(read_typed_line(line == nullptr ? "" : line), environment.kernel).words) {
    // Tcsh completes no word that has a brace, and a tile needs none.
    if (word.find("tile_based_") != std::string::npos)
      std::erase_if(word, [](char letter) { return letter == '{' || letter == '}'; });
    environment.out.write(word + '\n');
  }
}

std::string_view kind_of_answer(const Candidates& found) {
  if (found.paths != Candidates::Paths::none) return found.paths == Candidates::Paths::files ? "files" : "folders";
  return std::ranges::any_of(found.words, must_go_on) ? "beginnings" : "words";
}

}  // namespace

void answer_shell(std::span<const std::string> arguments, Environment& environment) {
  if (arguments.size() == 1 && arguments.front() == "tcsh") return answer_tcsh(environment);
  if (arguments.size() < 2) throw UsageError("__complete is for the shells' completion scripts");
  const TypedLine line = read_typed_line(arguments[1]);
  Candidates found = candidates_for(line, environment.kernel);
  environment.out.write(fmt::format("{}\n", kind_of_answer(found)));
  if (arguments[0] == "bash") fit_to_bash(found.words, line, arguments.size() > 2 ? arguments[2] : line.current);
  for (const std::string& word : found.words) environment.out.write(word + '\n');
}

}  // namespace aieutil::cmd
