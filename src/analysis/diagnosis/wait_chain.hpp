#pragma once

#include <optional>
#include <span>
#include <string>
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

// What differs when the snapshots come from files and not from a device.

/// xbutil shows the cores of a hung graph as stalled but not as enabled. This enables them, and gives their number.
std::size_t enable_stalled_cores(std::vector<status::ArraySnapshot>& snapshots);

/// Ends the waits where the files end: at a channel that may or may not be stalled, and at a stream without a route.
void allow_for_saved_state(WaitGraph& graph, const status::ArraySnapshot& before, const status::ArraySnapshot& after);

/// The verdict in one sentence, where no deadlock is proven.
[[nodiscard]] std::string saved_sentence(const Liveness& liveness, std::span<const status::ArraySnapshot> snapshots);
/// What the snapshots can prove.
[[nodiscard]] std::string saved_note(std::span<const status::ArraySnapshot> snapshots);
/// What would decide it.
[[nodiscard]] std::vector<std::string> saved_advice(const Liveness& liveness,
                                                    std::span<const status::ArraySnapshot> snapshots,
                                                    const status::Routes& routes);

}  // namespace aieutil::diagnosis
