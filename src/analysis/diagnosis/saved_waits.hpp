#pragma once

// What differs when the snapshots come from files and not from a device.

#include <span>
#include <string>
#include <vector>

#include "analysis/diagnosis/liveness.hpp"
#include "analysis/diagnosis/wait_graph.hpp"

namespace aieutil::diagnosis {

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
