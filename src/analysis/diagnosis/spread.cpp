#include <algorithm>

#include "analysis/diagnosis/verdict.hpp"

namespace aieutil::diagnosis {
namespace {

struct Hop {
  StageIndex to = 0;
  /// Nothing between neighbours that have no stream.
  std::optional<status::Connection> stream;
};

std::string end_name(TilePort end) {
  if (end.port.kind != PortKind::dma) return "";
  const DmaDirection direction = end.port.role == PortRole::master ? DmaDirection::s2mm : DmaDirection::mm2s;
  return to_string(DmaChannel{direction, end.port.number}) + " of " + to_string(end.tile);
}

std::string stream_name(const status::Connection& stream) {
  const std::string from = end_name(stream.from);
  const std::string to = end_name(stream.to);
  return "the stream" + (from.empty() ? "" : " from " + from) + (to.empty() ? "" : " to " + to);
}

/// By stage, the streams that way and the likely shared buffers and cascades: a kernel that has no stream on one side
/// has one of those.
std::vector<std::vector<Hop>> hops_of(const Dataflow& flow, const StageOrder& order, Way way) {
  std::vector<std::vector<Hop>> hops(order.size());
  std::vector<bool> has_output(order.size());
  const auto join = [&](StageIndex from, StageIndex to, std::optional<status::Connection> stream) {
    has_output[from] = true;
    way == Way::downstream ? hops[from].push_back({to, stream}) : hops[to].push_back({from, stream});
  };
  for (StageIndex stage = 0; stage < order.size(); ++stage) {
    for (const Link& link : flow.links_from(stage)) join(stage, link.to, link.stream);
    if (flow[stage].kind != StageKind::kernel || !flow.links_to(stage).empty()) continue;
    if (const auto feeder = next_neighbour(flow, order, stage, Way::upstream)) join(*feeder, stage, std::nullopt);
  }
  for (StageIndex stage = 0; stage < order.size(); ++stage) {
    if (flow[stage].kind != StageKind::kernel || has_output[stage]) continue;
    if (const auto reader = next_neighbour(flow, order, stage, Way::downstream)) join(stage, *reader, std::nullopt);
  }
  return hops;
}

/// Each stage that lies `way` of `limit`, furthest first, with the next one towards it. It keeps off `seen`.
std::vector<WaitStep> waiters(StageIndex limit, Way way, const Dataflow& flow, const StageOrder& stage_order,
                              std::set<StageIndex>& seen) {
  const std::vector<std::vector<Hop>> hops = hops_of(flow, stage_order, way);
  std::vector<StageIndex> order{limit};
  std::vector<WaitStep> steps;
  for (std::size_t at = 0; at < order.size(); ++at) {
    for (const Hop& hop : hops[order[at]]) {
      if (!seen.insert(hop.to).second) continue;
      order.push_back(hop.to);
      steps.push_back({.name = flow[hop.to].name,
                       .tile = flow[hop.to].tile,
                       .waits_for = flow[order[at]].name,
                       .through = {hop.stream ? stream_name(*hop.stream) : "probably a shared buffer or a cascade"},
                       .held_back = way == Way::upstream,
                       .is_inferred = !hop.stream});
    }
  }
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace

std::vector<WaitStep> spread_from(StageIndex limit, const Demands& demands, const Dataflow& flow) {
  const StageOrder order = demands.ends ? *demands.ends : steps_from_inputs(flow);
  std::set<StageIndex> seen{limit};
  std::vector<WaitStep> steps = waiters(limit, Way::upstream, flow, order, seen);
  const std::vector<WaitStep> starved = waiters(limit, Way::downstream, flow, order, seen);
  steps.insert(steps.end(), starved.begin(), starved.end());
  return steps;
}

}  // namespace aieutil::diagnosis
