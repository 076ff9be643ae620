#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "analysis/diagnosis/demand.hpp"
#include "analysis/diagnosis/replay.hpp"
#include "analysis/diagnosis/verdict.hpp"

namespace aieutil::diagnosis {

// A first model of the graph from registers and counters, with a list of the unknowns that `fit_models` solves for.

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

/// Solves for a sketch's unknowns, so that its replay gives the readings. The closest model comes first, then those
/// that the readings cannot tell from it. Empty if none is within the sketch's tolerance.
[[nodiscard]] std::vector<GraphModel> fit_models(const Sketch& sketch);

// What a change would gain: each is made in the models that fit the counts, and those are played again.

/// `models` are from `fit_models`, and not empty.
[[nodiscard]] Judgement judge_by_model(std::span<const GraphModel> models, const Demands& demands,
                                       const Dataflow& flow);

/// Puts in each input's own time, where the models agree on it.
void take_input_demands(Demands& demands, std::span<const GraphModel> models);

}  // namespace aieutil::diagnosis
