#pragma once

// A first model of the graph from registers and counters, with a list of the unknowns that `fit_models` solves for.

#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "analysis/diagnosis/replay.hpp"
#include "analysis/diagnosis/run.hpp"

namespace aieutil::diagnosis {

/// A number that no register holds, such as an input's pace.
struct OpenFigure {
  std::function<double&(GraphModel&)> in;
  double least = 0;
  double most = std::numeric_limits<double>::infinity();
  /// How many cycles a stage's total grows when the number grows by 1; nothing if by one cycle in each iteration.
  std::optional<double> weight;
  /// Of two models that fit alike, the one in which it is smaller is taken.
  bool is_likely_small = false;
};

/// Alternatives of which exactly one is true, such as which cores share a buffer. Each sets the model to its case.
using OpenChoice = std::vector<std::function<void(GraphModel&)>>;

/// A counter's reading, which the model has to give too.
struct Reading {
  StageIndex stage = 0;
  double ModelCounts::*count = nullptr;
  double cycles = 0;
};

struct Sketch {
  /// With the likeliest value for each unknown.
  GraphModel model;
  std::vector<OpenFigure> figures;
  std::vector<OpenChoice> choices;
  std::vector<Reading> readings;
  double run = 0;
  /// The part of the run by which a model may miss a reading.
  double tolerance = 0;
  /// A transfer waited for memory, and no counter says for how long.
  bool lacks_dma_waits = false;
};

/// Nothing unless every kernel and port was counted, the streams are known, and the run's length is.
[[nodiscard]] std::optional<Sketch> sketch_graph(const Run& run, const Demands& demands,
                                                 const status::ArraySnapshot& snapshot);

}  // namespace aieutil::diagnosis
