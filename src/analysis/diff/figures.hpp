#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "analysis/diff/diff.hpp"
#include "analysis/trace/budget.hpp"
#include "analysis/trace/trace_report.hpp"

namespace aieutil::diff {

struct FigureKey {
  Subject subject = Subject::graph;
  std::string name;
  std::string metric;

  friend auto operator<=>(const FigureKey&, const FigureKey&) = default;
};

/// What a rise of a figure means.
enum class Sense : std::uint8_t { neutral, worse, better };

/// What a figure stands for, and so when two of them can be compared.
enum class Scope : std::uint8_t {
  /// A sum over the run, which grows with the amount of work.
  total,
  /// The time of one call or region.
  call,
  /// Words in a cycle.
  word,
  /// A time that does not depend on the amount of work, such as a latency.
  any,
};

struct Figure {
  double value = 0;
  Sense rise = Sense::neutral;
  Scope scope = Scope::any;
  /// It is 0 only if its kernel or port did nothing.
  bool is_work = false;
  /// Idle time may have made it worse than it is by up to this ratio.
  double doubt = 1;
};

/// All that can be compared of one side.
struct Figures {
  std::map<FigureKey, Figure> figures;
  /// Its kernels, ports and regions.
  std::set<std::string> names;
  /// The kernels and outputs among them, which must not go missing.
  std::set<std::string> vital;
  /// Where no compiler's metadata gave the names: the tile of each traced core.
  std::map<std::string, Tile> tiles;
  Amounts amounts;
  /// A trace may lack the run's last call, which has then been up to this ratio longer.
  double unsent_end = 1;
  /// The sentence of a deadlock, and where it begins.
  std::optional<std::string> deadlock;
  std::string deadlock_name;
  /// Why the figures cannot be trusted.
  std::vector<std::string> losses;
  std::vector<std::string> notes;
};

[[nodiscard]] Figures figures_of(const Side& side);

/// A core's name in MLIR is that of its functions, which changes with every build. So this gives a core that only `old`
/// has the name of the new one on its tile, or of the only new one. Returns a note on each.
std::vector<std::string> match_renamed_cores(Figures& old, const Figures& now);

// Why a traced core's run changed: its two budgets, part by part.

/// Each part of the budget as a figure of the core `name`.
void add_budget(const std::string& name, const trace::Budget& budget, Figures& side);

/// A wait that only one side has took no time on the other.
void complete_budgets(Figures& old, Figures& now);

/// A sentence for each core whose run changed by more than the threshold, with the parts that explain most of it.
[[nodiscard]] std::vector<std::string> explain_budgets(const Figures& old, const Figures& now,
                                                       const DiffReport& report);

// What a trace's losses mean for a comparison.

enum class Harm : std::uint8_t {
  none,
  /// A little is missing, and it is known how much at most.
  gaps,
  /// The trace is sound, but only a part of the run.
  part,
  /// No figure can be trusted.
  damage,
};

[[nodiscard]] Harm harm_of(const Finding& finding, const trace::TraceReport& report);

/// The regions or calls of a stream. Nothing if it shows none.
[[nodiscard]] std::optional<Amount> calls_in(const trace::StreamReport& stream, const trace::TraceReport& report);
/// The words of one of its `PORT_RUNNING` events.
[[nodiscard]] Amount words_in(const trace::EventFigures& port, const trace::StreamReport& stream,
                              const trace::TraceReport& report);
[[nodiscard]] bool lacks_stop(const trace::StreamReport& stream, const trace::TraceReport& report);

}  // namespace aieutil::diff
