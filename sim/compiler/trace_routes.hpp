#pragma once

#include <vector>

#include "sim/compiler/router.hpp"

namespace aieutil::sim {

/// Lays packet routes, for any packet id, from the trace ports of the workload's tiles to interface channels that it
/// does not use. Gives those channels; their descriptors are for the tool to write.
[[nodiscard]] std::vector<TileChannel> lay_trace_routes(Layout& layout, Router& router);

}  // namespace aieutil::sim
