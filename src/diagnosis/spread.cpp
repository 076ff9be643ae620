#include <algorithm>

#include "diagnosis/verdict.hpp"

namespace aieutil::diagnosis {
namespace {

enum class Way : std::uint8_t { upstream, downstream };

struct Hop {
  StageIndex to = 0;
  std::string through;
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

/// No register shows a shared buffer or a cascade. One is likely where a kernel has no stream in that direction and
/// a neighbour has none in the other.
std::vector<Hop> hops_from(StageIndex stage, Way way, const Dataflow& flow) {
  const auto links = [&](StageIndex index, bool onward) -> const std::vector<Link>& {
    return onward == (way == Way::downstream) ? flow.links_from(index) : flow.links_to(index);
  };
  std::vector<Hop> hops;
  for (const Link& link : links(stage, true)) {
    hops.push_back({.to = way == Way::downstream ? link.to : link.from, .through = stream_name(link.stream)});
  }
  if (!hops.empty() || flow[stage].kind != StageKind::kernel) return hops;
  for (const StageIndex neighbour : flow.neighbours_of(stage)) {
    if (links(neighbour, false).empty())
      hops.push_back({.to = neighbour, .through = "probably a shared buffer or a cascade"});
  }
  return hops;
}

/// Each stage that lies `way` of `limit`, furthest first, with the next one towards it. It keeps off `seen`.
std::vector<WaitStep> waiters(StageIndex limit, Way way, const Dataflow& flow, std::set<StageIndex>& seen) {
  std::vector<StageIndex> order{limit};
  std::vector<WaitStep> steps;
  for (std::size_t at = 0; at < order.size(); ++at) {
    for (const Hop& hop : hops_from(order[at], way, flow)) {
      if (!seen.insert(hop.to).second) continue;
      order.push_back(hop.to);
      steps.push_back({.name = flow[hop.to].name,
                       .tile = flow[hop.to].tile,
                       .waits_for = flow[order[at]].name,
                       .through = {hop.through}});
    }
  }
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace

std::vector<WaitStep> spread_from(StageIndex limit, const Dataflow& flow) {
  std::set<StageIndex> seen{limit};
  std::vector<WaitStep> steps = waiters(limit, Way::upstream, flow, seen);
  for (WaitStep& step : steps) step.held_back = true;
  const std::vector<WaitStep> starved = waiters(limit, Way::downstream, flow, seen);
  steps.insert(steps.end(), starved.begin(), starved.end());
  return steps;
}

}  // namespace aieutil::diagnosis
