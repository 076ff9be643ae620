#include "diagnosis/paths.hpp"

#include <algorithm>
#include <set>

#include "status/activity.hpp"

namespace aieutil::diagnosis {
namespace {

/// The buffers behind a stream's end where no descriptor tells.
constexpr double usual_depth = 2;

}  // namespace

std::optional<Buffering> Paths::buffering_at(TilePort end) const {
  const status::TileState* state = snapshot_ != nullptr ? snapshot_->find(end.tile) : nullptr;
  if (state == nullptr || end.port.kind != PortKind::dma) return std::nullopt;
  for (const status::ChannelState& channel : state->channels) {
    if (port_of(snapshot_->geometry.kind_of(end.tile), channel.channel) != end.port) continue;
    std::vector<Descriptor> ring = descriptors_of(snapshot_->geometry, end.tile, channel);
    std::erase_if(ring, [](const Descriptor& descriptor) { return descriptor.words == 0; });
    if (ring.empty()) break;
    return Buffering{.words = static_cast<double>(ring.front().words), .depth = static_cast<double>(ring.size())};
  }
  return std::nullopt;
}

double Paths::depth_at(TilePort end) const {
  if (end.tile.row.value == 0) return 0;
  return buffering_at(end).value_or(Buffering{.depth = usual_depth}).depth;
}

std::vector<DataPath> Paths::from(StageIndex stage, Way way) const {
  const bool onward = way == Way::downstream;
  std::vector<DataPath> paths;
  std::vector<DataPath> open{{.peer = stage}};
  std::set<StageIndex> buffers;
  while (!open.empty()) {
    const DataPath here = open.back();
    open.pop_back();
    for (const Link& link : onward ? flow_.links_from(here.peer) : flow_.links_to(here.peer)) {
      const TilePort near = onward ? link.stream.from : link.stream.to;
      const TilePort far = onward ? link.stream.to : link.stream.from;
      DataPath next = here;
      if (here.peer == stage)
        next = {.starts_in_core = near.port.kind == PortKind::core, .first_depth = depth_at(near)};
      next.peer = onward ? link.to : link.from;
      next.ends_in_core = far.port.kind == PortKind::core;
      next.further_depth += depth_at(far);
      next.transfer +=
          std::max(buffering_at(near).value_or(Buffering{}).words, buffering_at(far).value_or(Buffering{}).words);
      if (flow_[next.peer].kind != StageKind::buffer) {
        paths.push_back(next);
      } else if (buffers.insert(next.peer).second) {
        ++next.hops;
        open.push_back(next);
      }
    }
  }
  return paths;
}

std::optional<StageIndex> next_neighbour(const Dataflow& flow, const StageOrder& order, StageIndex kernel, Way way) {
  std::optional<StageIndex> next;
  double nearest = 0;
  for (const StageIndex neighbour : flow.neighbours_of(kernel)) {
    if (!order[kernel] || !order[neighbour]) continue;
    const double distance = (*order[neighbour] - *order[kernel]) * (way == Way::downstream ? 1 : -1);
    if (distance <= 0 || (next && distance >= nearest)) continue;
    next = neighbour;
    nearest = distance;
  }
  return next;
}

}  // namespace aieutil::diagnosis
