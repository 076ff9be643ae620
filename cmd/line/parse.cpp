// Words to `Arguments`: the one user of CLI11.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>

#include "base/error.hpp"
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
  if (std::ranges::find(xbutil_only_flags, word) != xbutil_only_flags.end()) {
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
  if (line.name.empty() && std::ranges::find(xbutil_only_commands, *word) != xbutil_only_commands.end()) {
    throw UsageError("'{}' belongs to AMD's xbutil and is not a command of aieutil", *word);
  }
  throw UsageError("unknown command {}; {}", quote(*word), suggest(*word, choices));
}

/// The words as CLI11 reads them rightly. It knows no abbreviations, takes the next flag for a missing value, and
/// splits
/// "[a,b]" after a flag of several values. So each flag is spelt out here, and stands once before each of its values.
std::vector<std::string> spell_out_flags(std::span<const std::string> words, std::span<const Flag> flags,
                                         std::string_view command) {
  std::vector<std::string> spelt;
  for (auto word = words.begin(); word != words.end();) {
    if (!looks_like_flag(*word)) {
      spelt.push_back(*word++);
      continue;
    }
    const bool is_long = word->starts_with("--");
    const std::string name = word->substr(0, is_long ? word->find('=') : 2);
    const Flag* flag = find_flag(flags, name);
    if (flag == nullptr) refuse_flag(word->substr(0, word->find('=')), flags, command);
    if (flag->arity == Arity::flag && name != *word) throw UsageError("{} takes no value", name);

    std::vector<std::string> values;
    if (name != *word) values.push_back(word->substr(name.size() + (is_long ? 1 : 0)));
    const auto takes_more = [&] {
      return flag->arity == Arity::many || (flag->arity != Arity::flag && values.empty());
    };
    for (++word; word != words.end() && !looks_like_flag(*word) && takes_more(); ++word) values.push_back(*word);
    const bool needs_value = flag->arity != Arity::flag && flag->arity != Arity::at_most_one;
    if ((needs_value && values.empty()) || std::ranges::find(values, "") != values.end()) {
      throw UsageError("--{} needs {}", flag->name, flag->value_name);
    }
    if (values.empty()) spelt.push_back(fmt::format("--{}", flag->name));
    for (const std::string& value : values) spelt.push_back(fmt::format("--{}={}", flag->name, value));
  }
  return spelt;
}

CLI::Option* declare(CLI::App& app, const Flag& flag) {
  const std::string name = fmt::format("--{}", flag.name);
  if (flag.arity == Arity::flag) return app.add_flag(name);
  CLI::Option* option = app.add_option(name)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  return flag.arity == Arity::at_most_one ? option->expected(0, 1) : option;
}

void read_flags(std::vector<std::string> words, std::span<const Flag> flags, Arguments& arguments) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<const CLI::Option*> options;
  for (const Flag& flag : flags) options.push_back(declare(app, flag));
  std::ranges::reverse(words);  // As CLI11 wants them.
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}", error.what());
  }
  arguments.operands = app.remaining();
  for (std::size_t index = 0; index < flags.size(); ++index) {
    if (options[index]->count() == 0) continue;
    const Flag& flag = flags[index];
    std::vector<std::string>& values = arguments.values[std::string(flag.name)];
    if (flag.arity != Arity::flag) values = options[index]->results();
    const bool single = flag.arity == Arity::one || flag.arity == Arity::at_most_one;
    if (single && values.size() > 1)
      throw UsageError("--{} was given {} times; give it once", flag.name, values.size());
  }
}

void check_operands(const Command& command, std::vector<std::string>& given) {
  if (given.size() > command.operands.size()) {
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
    if (std::ranges::find(operand.choices, to_lower(given[index])) == operand.choices.end()) {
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

  const std::vector<Flag> flags = flags_of(arguments.command);
  read_flags(spell_out_flags(line.rest, flags, line.name.empty() ? "aieutil" : line.name), flags, arguments);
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
