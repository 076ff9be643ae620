#include "sim/model/event_network.hpp"

#include <set>

namespace aieutil::sim {
namespace {

template <typename Visit>
void for_each_bit(unsigned set, Visit&& visit) {
  for (; set != 0; set &= set - 1) visit(static_cast<unsigned>(std::countr_zero(set)));
}

}  // namespace

EventNetwork::EventNetwork(const TileArray& array)
    : array_(array), members_(2 * array.tile_count()), agenda_(members_.size()) {
  for (const Tile tile : array.geometry().tiles()) {
    for (const Module module : modules_of(array.geometry().kind_of(tile))) {
      const Unit unit{tile, module};
      indices_.push_back(array.index_of(unit));
      members_[indices_.back().value] = Member{.unit = EventUnit(array, unit)};
    }
  }
}

void EventNetwork::wake(UnitIndex index) {
  if (!std::exchange(members_[index.value]->woken, true)) woken_.push_back(index);
}

const std::vector<UnitIndex>& EventNetwork::reach(UnitIndex origin, unsigned channel) {
  std::vector<UnitIndex>& reached = reach_[{origin, channel}];
  if (reached.empty()) reached = broadcast_reach(array_, unit(origin).unit(), channel);
  return reached;
}

void EventNetwork::run_cycle() {
  while (agenda_.earliest() <= array_.now + 1) wake(UnitIndex{static_cast<std::uint32_t>(agenda_.take())});
  // Broadcasts wake further units, and may wake one again. A loop through an inverting combo never comes to rest.
  const std::size_t most_evaluations = broadcast_channels * members_.size();
  for (std::size_t next = 0; next < woken_.size(); ++next) {
    members_[woken_[next].value]->woken = false;
    if (next < most_evaluations) evaluate(woken_[next]);
  }
  woken_.clear();
  for (const UnitIndex index : evaluated_) commit(index);
  evaluated_.clear();
}

void EventNetwork::evaluate(UnitIndex index) {
  Member& member = *members_[index.value];
  if (!std::exchange(member.evaluated, true)) evaluated_.push_back(index);
  const auto driven = static_cast<EventUnit::Channels>(member.unit.evaluate() & ~member.relayed);
  for_each_bit(driven ^ std::exchange(member.driven, driven),
               [&](unsigned channel) { drive(index, channel, (driven >> channel & 1) != 0); });
}

void EventNetwork::drive(UnitIndex origin, unsigned channel, bool high) {
  for (const UnitIndex index : reach(origin, channel)) {
    Member& member = *members_[index.value];
    std::uint16_t& drivers = member.drivers[channel];
    high ? ++drivers : --drivers;
    const EventSet incoming{member.unit.table().broadcast(channel)};
    set_levels(index, incoming, drivers > 0 ? incoming : EventSet{});
  }
}

void EventNetwork::commit(UnitIndex index) {
  Member& member = *members_[index.value];
  EventUnit& events = member.unit;
  member.evaluated = false;
  const bool had_packet = events.trace().has_packet();
  events.commit();
  if (!had_packet && events.trace().has_packet()) senders.push_back(index);
  // The event has now set every status bit that it can. Raising it again and again, as ECC scrubbing does, would only
  // keep quiet spans short.
  for_each_bit(events.unheard_counters(), [&](unsigned counter) {
    if (!is_heard_elsewhere(index, events.table().counter(counter))) events.mute_counter(counter);
  });
  agenda_.set(index.value, events.next_cycle());
}

bool EventNetwork::is_heard_elsewhere(UnitIndex origin, EventId event) {
  for (const BroadcastSetting& broadcast : unit(origin).settings().broadcasts) {
    if (broadcast.source != event) continue;
    for (const UnitIndex index : reach(origin, broadcast.channel)) {
      if (unit(index).settings().needed.has(unit(index).table().broadcast(broadcast.channel))) return true;
    }
  }
  return false;
}

void EventNetwork::fire(UnitIndex index, EventId event) {
  std::vector<std::pair<UnitIndex, EventId>> firings{{index, event}};
  std::set<std::pair<UnitIndex, EventId>> known(firings.begin(), firings.end());
  for (std::size_t next = 0; next < firings.size(); ++next) {
    const UnitIndex origin = firings[next].first;
    EventUnit& events = unit(origin);
    const bool had_packet = events.trace().has_packet();
    const EventUnit::Channels driven = events.fire(firings[next].second);
    if (!had_packet && events.trace().has_packet()) senders.push_back(origin);
    for_each_bit(driven, [&](unsigned channel) {
      for (const UnitIndex receiver : reach(origin, channel)) {
        const std::pair firing{receiver, unit(receiver).table().broadcast(channel)};
        if (known.insert(firing).second) firings.push_back(firing);
      }
    });
  }
}

void EventNetwork::rewire() {
  for (const UnitIndex index : indices_) {
    Member& member = *members_[index.value];
    EventUnit& events = member.unit;
    if (!array_.has_clock(events.unit().tile)) continue;
    member.drivers = {};
    member.driven = 0;
    member.relayed = 0;
    for (const BroadcastSetting& broadcast : events.settings().broadcasts) {
      if (events.table().as_broadcast(broadcast.source) != broadcast.channel) continue;
      member.relayed = static_cast<EventUnit::Channels>(member.relayed | 1U << broadcast.channel);
    }
    EventSet incoming;
    for (unsigned channel = 0; channel < broadcast_channels; ++channel)
      incoming.insert(events.table().broadcast(channel));
    set_levels(index, incoming, {});
    events.unmute_counters();
    wake(index);
  }
}

}  // namespace aieutil::sim
