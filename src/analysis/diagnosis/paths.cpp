#include "analysis/diagnosis/paths.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/activity.hpp"

namespace aieutil::diagnosis {
namespace {

unsigned full_buffers(Generation generation, const status::TileState& state, const std::vector<Descriptor>& ring) {
  unsigned full = 0;
  for (const Descriptor& descriptor : ring) {
    if (!descriptor.release || descriptor.release->lock >= state.locks.size()) return 0;
    const int value = state.locks[descriptor.release->lock];
    if (traits_of(generation).has_counting_locks)
      return static_cast<unsigned>(value / std::max<int>(1, descriptor.release->value));
    if (value / 2 == descriptor.release->value) ++full;
  }
  return full;
}

}  // namespace

std::string memory_wait_event(Generation generation, DmaChannel channel) {
  const bool receives = channel.direction == DmaDirection::s2mm;
  const std::string_view later_name = receives ? "BACKPRESSURE" : "STARVATION";
  return fmt::format("DMA_{}_{}_MEMORY_{}", receives ? "S2MM" : "MM2S", channel.number,
                     traits_of(generation).has_dma_tasks ? later_name : "CONFLICT");
}

std::optional<Buffering> buffering_at(const status::ArraySnapshot& snapshot, TilePort end) {
  const status::TileState* state = snapshot.find(end.tile);
  if (state == nullptr || end.port.kind != PortKind::dma) return std::nullopt;
  const TileKind kind = snapshot.geometry.kind_of(end.tile);
  for (const status::ChannelState& channel : state->channels) {
    if (port_of(snapshot.geometry.generation, kind, channel.channel) != end.port) continue;
    std::vector<Descriptor> ring = descriptors_of(snapshot.geometry, end.tile, channel);
    std::erase_if(ring, [](const Descriptor& descriptor) { return descriptor.words == 0; });
    if (ring.empty()) break;
    return Buffering{.words = static_cast<double>(snapshot.geometry.traits().cycles_to_move(ring.front().words)),
                     .depth = static_cast<unsigned>(ring.size()),
                     .full = kind == TileKind::core ? full_buffers(snapshot.geometry.generation, *state, ring) : 0,
                     .met_conflicts = has_raised(snapshot, {end.tile, Module::memory},
                                                 memory_wait_event(snapshot.geometry.generation, channel.channel))};
  }
  return std::nullopt;
}

bool has_raised(const status::ArraySnapshot& snapshot, Unit unit, std::string_view event) {
  const status::TileState* state = snapshot.find(unit.tile);
  const status::RaisedEvents* raised = state != nullptr ? state->events_of(unit.module) : nullptr;
  if (raised == nullptr) return false;
  const EventTable& events = events_of(snapshot.geometry.generation, unit.module);
  return events.find(event) != nullptr && raised->contains(events.id_of(event));
}

StageOrder steps_from_inputs(const Dataflow& flow) {
  StageOrder order(flow.stages().size());
  std::vector<StageIndex> reached;
  const auto reach = [&](StageIndex stage, double steps) {
    if (order[stage]) return;
    order[stage] = steps;
    reached.push_back(stage);
  };
  for (StageIndex stage = 0; stage < order.size(); ++stage) {
    if (flow[stage].kind == StageKind::input) reach(stage, 0);
  }
  for (std::size_t at = 0; at < reached.size();) {  // The list grows meanwhile.
    const StageIndex stage = reached[at++];
    for (const Link& link : flow.links_from(stage)) reach(link.to, *order[stage] + 1);
    if (flow[stage].kind != StageKind::kernel) continue;
    for (const StageIndex neighbour : flow.neighbours_of(stage)) {
      if (flow.links_to(neighbour).empty()) reach(neighbour, *order[stage] + 1);
    }
  }
  return order;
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
