#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "analysis/diff/diff.hpp"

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

}  // namespace aieutil::diff
