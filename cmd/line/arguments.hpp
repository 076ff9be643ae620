#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "line/grammar.hpp"
#include "render/writers/page.hpp"

namespace aieutil::cmd {

/// A command line that fits the grammar.
struct Arguments {
  /// Null when no whole command was named, which only `--help` and `--version` allow.
  const Command* command = nullptr;
  /// "sim" when that much of a name was given.
  std::string group;
  std::vector<std::string> operands;
  /// By the flag's long name. A flag without a value has an empty list.
  std::map<std::string, std::vector<std::string>, std::less<>> values;
  /// What follows `--`.
  std::vector<std::string> program;

  [[nodiscard]] bool has(std::string_view flag) const { return values.contains(flag); }
  [[nodiscard]] std::optional<std::string> value(std::string_view flag) const;
  [[nodiscard]] std::vector<std::string> all(std::string_view flag) const;

  /// Throws `UsageError` if `flag` was given together with any of `others`.
  void forbid_with(std::string_view flag, std::initializer_list<std::string_view> others) const;
};

/// A command's name taken out of a line, where flags may stand before it as xbutil allows.
struct NamedLine {
  /// As far as it goes: "", "sim" or "sim load".
  std::string name;
  std::vector<std::string> rest;
};
[[nodiscard]] NamedLine split_off_command(std::span<const std::string> words);

/// Throws `UsageError`, with a suggestion where a word looks mistyped.
[[nodiscard]] Arguments parse_arguments(std::span<const std::string> words);

/// A shell makes two words of a bare "{25,0}". Throws a `UsageError` that says what to type instead, if the words show
/// that this has happened to a selector or a tile.
void refuse_expanded_braces(std::span<const std::string> words);

/// The help of the command named, or else the list of commands.
void print_help(const Arguments& arguments, Page& page);

}  // namespace aieutil::cmd
