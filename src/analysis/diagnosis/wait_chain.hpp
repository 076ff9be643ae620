#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/diagnosis/liveness.hpp"
#include "analysis/diagnosis/wait_graph.hpp"

namespace aieutil::diagnosis {

/// Actors that each wait for the next. It ends at one that waits for no other, or in a cycle.
struct WaitPath {
  /// For a cycle, the last actor is on it twice.
  std::vector<ActorIndex> actors;
  bool is_cycle = false;
  /// From `find_roots` only: the end, or a kernel that is on the cycle whichever way the doubtful waits go.
  std::optional<ActorIndex> cause;
};

/// Where the waits of `kernels` end, each place once: from the kernel that is furthest away down to the end, or once
/// around the cycle.
[[nodiscard]] std::vector<WaitPath> find_roots(const WaitGraph& graph, const std::vector<ActorIndex>& kernels);

/// The way from one actor to where its waiting ends.
[[nodiscard]] WaitPath path_from(const WaitGraph& graph, ActorIndex actor);
/// A path as steps from one kernel or port to the next.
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
