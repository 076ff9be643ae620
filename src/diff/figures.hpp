#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "diff/diff.hpp"

namespace aieutil::diff {

struct FigureKey {
  Subject subject = Subject::graph;
  std::string name;
  std::string metric;

  friend auto operator<=>(const FigureKey&, const FigureKey&) = default;
};

/// What a rise of a figure means.
enum class Sense : std::uint8_t { neutral, worse, better };

struct Figure {
  double value = 0;
  Sense rise = Sense::neutral;
  /// A sum over the run, which grows with the amount of data.
  bool is_total = false;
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
  /// How much each port or kernel handled, in words or in regions.
  std::map<std::string, double> words;
  std::map<std::string, double> iterations;
  /// The measurement ended before the run did.
  bool is_partial = false;
  /// The sentence of a deadlock, and where it begins.
  std::optional<std::string> deadlock;
  std::string deadlock_name;
  /// Why the figures cannot be trusted.
  std::vector<std::string> losses;
  std::vector<std::string> notes;
};

[[nodiscard]] Figures figures_of(const Side& side);

}  // namespace aieutil::diff
