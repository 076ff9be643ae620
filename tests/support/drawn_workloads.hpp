#pragma once

// Random graphs, and a score for a verdict that comes from changing the graph and running it again.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/diagnosis/bottleneck.hpp"
#include "support/workloads.hpp"

namespace aieutil::testing {

struct DrawnStage {
  std::string name;
  diagnosis::StageKind kind = diagnosis::StageKind::kernel;
  Tile tile;
  /// A kernel's for one iteration, a port's for one word. A dead port has 0.
  double cycles = 0;
  double conflicts = 0;
  bool is_plio = false;
};

struct DrawnEdge {
  std::string from;
  std::string to;
  std::string via;
  unsigned words = 0;
  unsigned depth = 2;
  unsigned initial = 0;
  unsigned conflicts = 0;

  [[nodiscard]] std::string name() const { return from + " -> " + to; }
};

struct DrawnWorkload {
  std::string board;
  std::uint64_t iterations = 0;
  std::vector<DrawnStage> stages;
  std::vector<DrawnEdge> edges;

  [[nodiscard]] WorkloadBuilder builder() const;
};

/// docs/diagnosis.md describes what varies. It runs to its end.
[[nodiscard]] DrawnWorkload drawn_workload(std::uint32_t seed, std::uint32_t index);

/// Takes the full buffers out of its loop, or else stops a port. Gives the names on which that may be blamed.
std::vector<std::string> make_it_hang(DrawnWorkload& workload);

/// All gains are measured on the simulator, in percent of the run.
struct Score {
  /// Of the kernel, port or transfer that gains most if it is twice as fast.
  double best_gain = 0;
  std::string best_name;
  /// Of what the verdict names.
  std::optional<double> named_gain;
  /// The least of all that the verdict or a remedy names.
  std::optional<double> least_gain;
  /// How far the first remedy's promise is from its gain.
  std::optional<double> promise_error;

  [[nodiscard]] bool names_in_vain() const { return least_gain && *least_gain < 3; }
  [[nodiscard]] bool is_clear() const { return best_gain >= 15; }
  [[nodiscard]] bool names_well() const { return named_gain >= best_gain / 2; }
  [[nodiscard]] bool keeps_promise() const { return promise_error && *promise_error <= 5; }
};

[[nodiscard]] Score score(const DrawnWorkload& workload, const diagnosis::BottleneckReport& report);

}  // namespace aieutil::testing
