// How much work each side did. Times can be compared only for the same work.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/enum_names.hpp"

namespace aieutil::diff {

/// `--per`: the unit of work by which to compare two runs that did different amounts.
enum class Per : std::uint8_t { run, call, word };
constexpr auto enum_names(Per /*tag*/) { return std::to_array<std::string_view>({"run", "call", "word"}); }
inline constexpr std::array all_pers{Per::run, Per::call, Per::word};

/// A count of calls or words. What a trace has lost makes the true one higher.
struct Amount {
  double counted = 0;
  /// An upper bound on the true count, given how long the trace was lost.
  double most = 0;
};

using AmountsByName = std::map<std::string, Amount>;

struct Amounts {
  /// Nothing if the measurement covers only a part of a run.
  std::optional<double> runs = 1;
  /// By kernel: its regions, or else the calls of its longest function, or else its timestamp spans.
  AmountsByName calls;
  /// By port, or by a traced port of a tile.
  AmountsByName words;
};

enum class Likeness : std::uint8_t { same, different, unknown };

/// By the kernels and ports that both sides have counted.
[[nodiscard]] Likeness likeness_of(const Amounts& old, const Amounts& now);

/// How many runs, calls or words each side had.
struct AmountPair {
  Amount old;
  Amount now;
};

/// Those of `name` if both sides have counted them, otherwise the sum of all that both have. Nothing if that is none.
[[nodiscard]] std::optional<AmountPair> amounts_of(Per per, const std::string& name, const Amounts& old,
                                                   const Amounts& now);

}  // namespace aieutil::diff
