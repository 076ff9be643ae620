#pragma once

#include <optional>
#include <vector>

#include "analysis/diagnosis/dataflow.hpp"
#include "analysis/diagnosis/liveness.hpp"
#include "analysis/diagnosis/measures.hpp"
#include "analysis/diagnosis/paths.hpp"

namespace aieutil::diagnosis {

/// Stages whose demands are closer than this ratio count as equally slow.
constexpr double clear_margin = 1.12;

/// 0 for what was not measured.
[[nodiscard]] inline double real(std::optional<Cycles> cycles) {
  return static_cast<double>(cycles.value_or(Cycles{}).value);
}

/// The cycles that a stage would need for the run's data if nothing held it up.
/// Unlike a share of the window, it does not depend on idle time, nor on how long the pipeline took to fill.
struct Demand {
  StageIndex stage = 0;
  /// The best estimate from the counters, and an upper bound.
  double likely = 0;
  double most = 0;
  /// False if `likely` covers only a part of the stage's time, such as an output's stalls without its running cycles.
  bool is_whole = false;
  /// Null for a stage that was not measured.
  const KernelTime* kernel = nullptr;
  const PortTime* port = nullptr;
};

struct Demands {
  /// The measured length of the run, of which reports give each demand's share.
  double run = 0;
  /// Of every kernel and port, in the order of the stages.
  std::vector<Demand> stages;
  /// When each kernel ended, if they all have: one that feeds another ends first.
  std::optional<StageOrder> ends;
  /// The largest number of buffers that passed any port; 0 if they cannot be counted.
  double iterations = 0;
  /// The cycles of the run that may lie before or after the data.
  double idle = 0;
  /// If the design may have a stage that we cannot see: an upper bound on that stage's demand.
  std::optional<double> unseen;
  /// The graph was still filling, so later stages have not shown what they need.
  bool too_early = false;
};

/// How far the run had come when it was measured.
enum class Extent : std::uint8_t {
  /// The kernels have finished, so their active time ends where their work does.
  finished,
  /// The data has drained, but the kernels wait on.
  drained,
  under_way,
};

/// How much of the run, and of the kernels' waiting, may lie before or after the data.
[[nodiscard]] Cycles idle_doubt(const Measures& measures, Extent extent);

[[nodiscard]] Demands demands_of(const Measures& measures, Extent extent, const Dataflow& flow,
                                 const std::vector<status::ArraySnapshot>& snapshots);

/// The measured times, the dataflow and the state of one run, from which its verdict is made.
struct Run {
  Measures measures;
  Dataflow flow;
  Liveness liveness;
  Extent extent = Extent::under_way;
};

[[nodiscard]] Run study_run(const Evidence& evidence, const Context& context);

}  // namespace aieutil::diagnosis
