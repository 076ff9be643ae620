#pragma once

#include <vector>

#include "sim/compiler/layout.hpp"

namespace aieutil::sim {

/// A circuit from `source` to `sink`, which branches off one that already leaves `source`. False if there is no way.
[[nodiscard]] bool lay_circuit(Layout& layout, TilePort source, TilePort sink);

/// Lays packet routes, for any packet id, from the trace ports of the workload's tiles to interface channels that it
/// does not use. Gives those channels; their descriptors are for the tool to write. With a `trace_port` of `plio`
/// the routes end at movers instead, which go into the image.
[[nodiscard]] std::vector<TileChannel> lay_trace_routes(Layout& layout);

}  // namespace aieutil::sim
