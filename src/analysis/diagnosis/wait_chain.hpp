#pragma once

#include <optional>
#include <vector>

#include "analysis/diagnosis/liveness.hpp"
#include "analysis/diagnosis/wait_graph.hpp"

namespace aieutil::diagnosis {

/// Where waiting ends: at one actor that waits for no other, or in a cycle.
struct WaitRoot {
  /// From the kernel that is furthest away down to the end, or once around the cycle.
  std::vector<ActorIndex> path;
  bool is_cycle = false;
  /// The end, or a kernel that is on the cycle whichever way the doubtful waits go. Nothing if there is none.
  std::optional<ActorIndex> cause;
};

/// The roots that the waits of `kernels` lead to, each once.
[[nodiscard]] std::vector<WaitRoot> find_roots(const WaitGraph& graph, const std::vector<ActorIndex>& kernels);

/// A path as steps from one kernel or port to the next.
[[nodiscard]] std::vector<WaitStep> steps_along(const WaitGraph& graph, const WaitRoot& root);
/// The way from one actor to where its waiting ends. For a cycle, the last actor is on it twice.
struct WaitPath {
  std::vector<ActorIndex> actors;
  bool is_cycle = false;
};
[[nodiscard]] WaitPath path_from(const WaitGraph& graph, ActorIndex actor);
[[nodiscard]] std::vector<WaitStep> steps_along(const WaitGraph& graph, const WaitPath& path);

/// What one kernel waits for, as far as the next kernel or port.
[[nodiscard]] WaitStep step_from(const WaitGraph& graph, ActorIndex kernel);

}  // namespace aieutil::diagnosis
