#pragma once

// An input is idle both between its words and after its last one, and no counter tells the two apart. But its last
// word came shortly before its consumer ended, and up to then it was either stalled or taking its own time.

#include <span>

#include "diagnosis/demand.hpp"

namespace aieutil::diagnosis {

/// A run whose data has drained, with the demands of its kernels and outputs settled.
struct EndedRun {
  const Dataflow& flow;
  const Paths& paths;
  /// By stage.
  std::span<const Demand> demands;
  /// Each kernel's active time.
  const StageOrder& ends;
  /// The largest demand.
  double slowest = 0;
};

struct Iterations {
  double count = 0;
  /// Otherwise there were at least as many.
  bool is_exact = false;
};

/// The fewest iterations that the kernels' ends allow: one ends at least an iteration after the one that feeds it.
[[nodiscard]] double least_iterations(const EndedRun& run);

struct SourceBounds {
  double likely = 0;
  double most = 0;
};

/// Nothing if no consumer of the source was measured.
[[nodiscard]] std::optional<SourceBounds> bound_source(const EndedRun& run, StageIndex source, double words,
                                                       Iterations iterations);

}  // namespace aieutil::diagnosis
