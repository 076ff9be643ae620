#include <algorithm>

#include "analysis/diagnosis/demand.hpp"
#include "base/lists.hpp"
#include "model/activity.hpp"

namespace aieutil::diagnosis {
namespace {

std::set<Tile> cores_seen(const Evidence& evidence, const Measures& measures) {
  std::set<Tile> cores;
  for (const KernelTime& kernel : measures.kernels) cores.insert(kernel.tile);
  for (const status::ArraySnapshot& snapshot : evidence.snapshots) {
    for (const status::TileState& state : snapshot.tiles) {
      if (state.core && activity_of(*state.core) != status::CoreActivity::off) cores.insert(state.tile);
    }
  }
  return cores;
}

/// The design, with the kernels and ports that were measured and that it does not name.
Design with_measured_stages(Design design, const Measures& measures) {
  for (const KernelTime& kernel : measures.kernels) {
    if (!contains(design.kernels, kernel.tile, &DesignKernel::tile))
      design.kernels.push_back({.name = kernel.name, .tile = kernel.tile});
  }
  for (const PortTime& port : measures.ports) {
    if (!port.place) continue;
    design.ports.push_back({.name = port.name,
                            .type = PortType::gmio,
                            .direction = port.direction,
                            .tile = port.place->tile,
                            .stream = port.place->port});
  }
  return design;
}

Extent extent_of(const Evidence& evidence, const Measures& measures, const Dataflow& flow, GraphState state) {
  // Counts that were cut end before the snapshots were taken.
  if (!measures.complete && measures.origin == Origin::profile) return Extent::under_way;
  if (state == GraphState::idle) return Extent::drained;
  if (!evidence.snapshots.empty()) {
    return state_of_cores(evidence.snapshots.front(), flow) == GraphState::finished ? Extent::finished
                                                                                    : Extent::under_way;
  }
  const auto has_ended = [&](const KernelTime& kernel) { return kernel.active && *kernel.active < measures.window; };
  if (measures.origin == Origin::trace) return Extent::finished;
  if (measures.slack > Cycles{}) return Extent::drained;
  return !measures.kernels.empty() && std::ranges::all_of(measures.kernels, has_ended) ? Extent::finished
                                                                                       : Extent::under_way;
}

}  // namespace

Run study_run(const Evidence& evidence, const Context& context) {
  Measures measures = measure(evidence, context);
  Design design = with_measured_stages(context.design.value_or(Design{}), measures);
  if (!evidence.snapshots.empty()) design.geometry = evidence.snapshots.front().geometry;
  Dataflow flow(design, evidence.routes, cores_seen(evidence, measures));
  Liveness liveness = assess_liveness(evidence.snapshots, evidence.routes, design, flow);
  const Extent extent = extent_of(evidence, measures, flow, liveness.state);
  return {.measures = std::move(measures), .flow = std::move(flow), .liveness = std::move(liveness), .extent = extent};
}

}  // namespace aieutil::diagnosis
