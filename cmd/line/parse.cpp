// Words to `Arguments`: the one user of CLI11.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "line/arguments.hpp"

namespace aieutil::cmd {
namespace {

constexpr auto xbutil_only_commands = std::to_array<std::string_view>({"program", "validate", "reset", "advanced"});
constexpr auto xbutil_only_flags = std::to_array<std::string_view>(
    {"--host-mem", "--p2p", "--pmode", "--performance", "--size", "--force-preemption", "--firmware-log",
     "--auto-coredump", "--event-trace", "--context-health", "--element", "-e", "--show-hidden", "--advanced"});

bool looks_like_flag(std::string_view word) {
  return word.size() > 1 && word.front() == '-' && !parse_real(word).has_value();
}

[[noreturn]] void refuse_flag(std::string_view word, std::span<const Flag> flags, std::string_view command) {
  if (contains(xbutil_only_flags, word)) {
    throw UsageError("{} belongs to AMD's xbutil and is not an option of aieutil", word);
  }
  std::vector<std::string> names;
  std::vector<std::string> begun;
  for (const Flag& flag : flags) {
    names.push_back(fmt::format("--{}", flag.name));
    if (names.back().starts_with(word)) begun.push_back(names.back());
  }
  if (begun.size() > 1) throw UsageError("{} is ambiguous: it begins {}", quote(word), join(begun, " and "));
  throw UsageError("{} has no option {}; {}", command, quote(word), suggest(word, names));
}

[[noreturn]] void refuse_command(const NamedLine& line) {
  const std::vector<std::string> choices = command_words(line.name);
  const auto word = std::ranges::find_if_not(line.rest, looks_like_flag);
  if (word == line.rest.end()) {
    throw UsageError("{} needs a command; choose one of: {}", line.name.empty() ? "aieutil" : line.name,
                     join(choices, ", "));
  }
  if (line.name.empty() && contains(xbutil_only_commands, *word)) {
    throw UsageError("'{}' belongs to AMD's xbutil and is not a command of aieutil", *word);
  }
  throw UsageError("unknown command {}; {}", quote(*word), suggest(*word, choices));
}

/// CLI11 knows no abbreviations, so each unique beginning of the flag's name is one more name for it.
std::string all_names(const Flag& flag, std::span<const Flag> flags) {
  std::vector<std::string> names;
  if (flag.letter != '\0') names.push_back({'-', flag.letter});
  for (std::string name = fmt::format("--{}", flag.name); name != "--"; name.pop_back()) {
    if (find_flag(flags, name) == &flag) names.push_back(name);
  }
  return join(names, ",");
}

CLI::Option* declare(CLI::App& app, const Flag& flag, const std::string& names) {
  if (flag.arity == Arity::flag) return app.add_flag(names);
  // Told that a value is required, CLI11 would take the next flag for it; told that there is no limit, it would split
  // "[a,b]". A value that is left out comes as an empty one.
  constexpr int most_values = 1 << 20;
  return app.add_option(names)->expected(0, flag.arity == Arity::many ? most_values : 1)->take_all();
}

std::vector<std::string> values_of(const Flag& flag, const std::vector<std::string>& given) {
  if (flag.arity == Arity::flag) {
    if (std::ranges::count(given, "true") != std::ssize(given)) throw UsageError("--{} takes no value", flag.name);
    return {};
  }
  if (flag.arity != Arity::at_most_one && contains(given, ""))
    throw UsageError("--{} needs {}", flag.name, flag.value_name);
  if ((flag.arity == Arity::one || flag.arity == Arity::at_most_one) && given.size() > 1)
    throw UsageError("--{} was given {} times; give it once", flag.name, given.size());
  return given;
}

void read_flags(const NamedLine& line, Arguments& arguments) {
  const std::vector<Flag> flags = flags_of(arguments.command);
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  const auto options = transformed(flags, [&](const Flag& flag) { return declare(app, flag, all_names(flag, flags)); });
  try {
    app.parse(std::vector<std::string>(line.rest.rbegin(), line.rest.rend()));
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}", error.what());
  }
  arguments.operands = app.remaining();
  if (const auto word = std::ranges::find_if(arguments.operands, looks_like_flag); word != arguments.operands.end())
    refuse_flag(word->substr(0, word->find('=')), flags, line.name.empty() ? "aieutil" : line.name);
  for (std::size_t at = 0; at < flags.size(); ++at) {
    if (options[at]->count() != 0)
      arguments.values.emplace(flags[at].name, values_of(flags[at], options[at]->results()));
  }
}

void check_operands(const Command& command, std::vector<std::string>& given) {
  if (given.size() > command.operands.size() && (command.operands.empty() || !command.operands.back().repeats)) {
    throw UsageError("{} does not expect {}{}; see 'aieutil {} --help'", command.name,
                     quote(given[command.operands.size()]),
                     command.runs_program ? " (a program to run goes after '--')" : "", command.name);
  }
  for (std::size_t index = 0; index < command.operands.size(); ++index) {
    const Operand& operand = command.operands[index];
    if (index >= given.size()) {
      if (!operand.required) return;
      throw UsageError("{} needs {}; for example: {}", command.name,
                       operand.choices.empty() ? std::string(operand.name) : "one of " + join(operand.choices, ", "),
                       command.examples.front());
    }
    if (operand.choices.empty()) continue;
    if (!contains(operand.choices, to_lower(given[index]))) {
      throw UsageError("{} does not know {}; {}", command.name, quote(given[index]),
                       suggest(given[index], operand.choices));
    }
    given[index] = to_lower(given[index]);
  }
}

}  // namespace

Arguments parse_arguments(std::span<const std::string> words) {
  const auto separator = std::ranges::find(words, "--");
  const NamedLine line = split_off_command(words.first(static_cast<std::size_t>(separator - words.begin())));
  Arguments arguments{.command = find_command(line.name), .group = line.name};
  if (arguments.command == nullptr && !std::ranges::all_of(line.rest, looks_like_flag)) refuse_command(line);

  // An unset variable in a script must not pass for a `-d` without its value.
  if (contains(line.rest, "")) throw UsageError("an argument is empty; check the variable that it came from");
  read_flags(line, arguments);
  if (words.empty()) arguments.values["help"];
  if (arguments.has("help") || arguments.has("version")) return arguments;
  if (arguments.command == nullptr) refuse_command(line);

  if (separator != words.end()) {
    std::vector<std::string>& destination = arguments.command->runs_program ? arguments.program : arguments.operands;
    destination.insert(destination.end(), separator + 1, words.end());
    if (arguments.command->runs_program && arguments.program.empty()) throw UsageError("no program follows '--'");
  }
  check_operands(*arguments.command, arguments.operands);
  return arguments;
}

}  // namespace aieutil::cmd
