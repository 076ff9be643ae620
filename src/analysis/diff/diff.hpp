#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/diagnosis/measures.hpp"
#include "model/context.hpp"

namespace aieutil::timestamps {

struct TimestampReport;

}  // namespace aieutil::timestamps

namespace aieutil::diff {

// How much work each side did. Times can be compared only for the same work.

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

constexpr double default_threshold_percent = 5;

/// One capture or trace. The reports are borrowed.
struct Side {
  /// The file's name.
  std::string label;
  Context context;
  diagnosis::Evidence evidence;
  const timestamps::TimestampReport* timestamps = nullptr;
  /// False if the recording was cut short.
  bool complete = true;
};

struct Options {
  double threshold_percent = default_threshold_percent;
  /// `--per`.
  std::optional<Per> per;
};

enum class Subject : std::uint8_t { graph, kernel, port, region, event, budget };
constexpr auto enum_names(Subject /*tag*/) {
  return std::to_array<std::string_view>({"graph", "kernel", "port", "region", "event", "budget"});
}

/// Only a time or a throughput is judged; a stall or a count of events merely explains.
enum class Effect : std::uint8_t { not_judged, within_threshold, better, worse };
constexpr auto enum_names(Effect /*tag*/) {
  return std::to_array<std::string_view>({"not_judged", "within_threshold", "better", "worse"});
}

struct Change {
  Subject subject = Subject::graph;
  std::string name;
  std::string metric;
  /// As measured.
  double old_value = 0;
  double new_value = 0;
  /// Of the old value; nothing if that is 0. With `--per`, a total's change is for each run, call or word.
  std::optional<double> percent;
  /// By `Per`, for a total: its change for each run, call and word, where those were counted.
  std::array<std::optional<double>, all_pers.size()> percent_per;
  Effect effect = Effect::not_judged;
};

struct DiffReport {
  std::string old_label;
  std::string new_label;
  Options options;
  Likeness work = Likeness::unknown;
  /// By `Per`: the sums over all that both sides have counted.
  std::array<std::optional<AmountPair>, all_pers.size()> amounts;
  bool regressed = false;
  /// Where the time of a traced core went that it gained or lost.
  std::vector<std::string> reasons;
  /// Largest first, by percent. Figures that are equal are left out.
  std::vector<Change> changes;
  std::size_t figures_compared = 0;
  std::vector<std::string> added;
  std::vector<std::string> gone;
  /// Why the result is not a clean one, even without a regression.
  std::vector<std::string> problems;
  std::vector<std::string> notes;
};

/// Throws `Error` if the two share no kernel, port or region.
[[nodiscard]] DiffReport compare(const Side& old, const Side& now, const Options& options = {});

/// A regression, or a problem: status 3.
[[nodiscard]] bool has_findings(const DiffReport& report);

}  // namespace aieutil::diff
