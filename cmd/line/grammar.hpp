#pragma once

// The command line as one table, which the parser, the help, completion and the manual's test all read.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace aieutil::cmd {

/// What a value is, and so what completion offers for it.
enum class ValueKind : std::uint8_t {
  none,
  text,
  file,
  folder,
  device,
  report,
  format,
  board,
  workload,
  event,
  error_event,
  setting,
  map_metric,
  work_unit,
  choice
};

enum class Arity : std::uint8_t {
  flag,
  one,
  /// xbutil's `-d`: the value may be left out.
  at_most_one,
  /// One value each time; it may be given several times.
  repeated,
  /// Several values after one flag.
  many,
};

struct Flag {
  /// Without dashes.
  std::string_view name;
  char letter = '\0';
  Arity arity = Arity::flag;
  std::string_view value_name;
  ValueKind kind = ValueKind::none;
  std::string_view help;
};

struct Operand {
  std::string_view name;
  bool required = true;
  ValueKind kind = ValueKind::text;
  /// For `ValueKind::choice`.
  std::vector<std::string> choices;
  /// The last operand may be given several times.
  bool repeats = false;
};

struct Command {
  /// One word, or two: "sim load".
  std::string_view name;
  std::string_view summary;
  std::vector<Operand> operands;
  std::vector<Flag> flags;
  /// What `-f` takes; the first is the default.
  std::vector<std::string> formats;
  /// It takes a program to run after `--`.
  bool runs_program = false;
  std::vector<std::string_view> examples;
};

[[nodiscard]] std::span<const Command> commands();
/// A command's own flags and then the common ones; only the latter for null.
[[nodiscard]] std::vector<Flag> flags_of(const Command* command);
[[nodiscard]] const Command* find_command(std::string_view name);
/// The words that can follow `group` in a command's name: all first words for "", and "load" and so on for "sim".
[[nodiscard]] std::vector<std::string> command_words(std::string_view group);

/// The flag that "-d", "--device" or a unique beginning such as "--dev" names; null if there is none.
[[nodiscard]] const Flag* find_flag(std::span<const Flag> flags, std::string_view word);

}  // namespace aieutil::cmd
