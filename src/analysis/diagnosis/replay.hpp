#pragma once

// A graph as a set of rules of the form "this cannot happen until so long after that": a kernel starts when it has its
// buffers, a buffer is free again when its reader is done. Playing them through gives the run's length, what the
// counters would show, and the chain of waits that sets the length.

#include <optional>
#include <vector>

#include "analysis/diagnosis/dataflow.hpp"

namespace aieutil::diagnosis {

struct ModelStage {
  StageKind kind = StageKind::kernel;
  /// A kernel's for one iteration, a port's for one word.
  double cycles = 1;
  /// Of a memory tile.
  unsigned depth = 2;
  /// A kernel takes its streams and its cascade in the opposite order to that of the edges.
  bool reads_backwards = false;

  friend bool operator==(const ModelStage&, const ModelStage&) = default;
};

/// Carries one buffer in each iteration.
struct ModelEdge {
  StageIndex from = 0;
  StageIndex to = 0;
  /// False for a place that is kept for a shared buffer.
  bool exists = true;
  /// Through the switches. Otherwise it is a shared buffer or a cascade, which holds `to_depth` and takes no time.
  bool is_routed = true;
  /// The first of the edges that one sender feeds at once.
  std::optional<std::size_t> sent_with;
  /// The core itself writes or reads the words during its work, and locks no buffer.
  bool from_core = false;
  bool to_core = false;
  double words = 0;
  /// The cycles that each transfer waits for memory.
  double conflicts = 0;
  /// The buffers at a kernel's end, and those of the receiver that are full at the start.
  unsigned from_depth = 1;
  unsigned to_depth = 2;
  unsigned initial = 0;

  friend bool operator==(const ModelEdge&, const ModelEdge&) = default;
};

struct GraphModel {
  double iterations = 1;
  /// The counts are from the middle of a run, so they hold no filling and no draining.
  bool is_steady = false;
  /// As `Dataflow` numbers them.
  std::vector<ModelStage> stages;
  std::vector<ModelEdge> edges;

  friend bool operator==(const GraphModel&, const GraphModel&) = default;
};

/// What a stage's counters would show.
struct ModelCounts {
  double end = 0;
  /// A kernel's lock stalls, or a port's stalls.
  double stalled = 0;
};

/// The chain of work and waits from the start of the run to its end. The figures are parts of the whole chain.
struct CriticalPath {
  /// Shares of the chain's time, by stage and by edge.
  std::vector<double> in_stage;
  std::vector<double> in_transfer;
  /// Shares of its iterations, by edge: those that waited for a free buffer, and those that waited for feedback data.
  std::vector<double> for_room;
  std::vector<double> round_loop;
};

struct Replay {
  double run = 0;
  /// By stage.
  std::vector<ModelCounts> counts;
  /// The rules that were applied, as a measure of the effort.
  std::size_t steps = 0;
  CriticalPath path;
};

enum class WithPath : bool { no, yes };

/// Nothing if the model deadlocks. A long run is played in part, and continued at the pace that it has reached.
[[nodiscard]] std::optional<Replay> replay(const GraphModel& model, WithPath with_path = WithPath::no);

}  // namespace aieutil::diagnosis
