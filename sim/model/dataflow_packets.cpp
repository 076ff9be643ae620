// The part of `Dataflow` that finds where a compiled design's channels send, which can change with each descriptor.

#include <algorithm>

#include "sim/model/dataflow.hpp"

namespace aieutil::sim {
namespace {

SwitchMap switches_of(const TileArray& array) {
  return {array, array.geometry(), [&array](Tile tile) { return array.has_clock(tile); }};
}

/// `port` is where a stream begins or ends.
void doubt_unless_dma(TileArray& array, TilePort port) {
  const TileKind kind = array.geometry().kind_of(port.tile);
  if (port.port.kind == PortKind::control) {
    array.remarks.doubt(Doubt::Kind::control_packets, port.tile, "a stream carries control packets");
  } else if (port.port.kind == PortKind::core) {
    array.remarks.doubt(Doubt::Kind::core_stream, port.tile, "the core uses a stream itself");
  } else if (port.port.kind == PortKind::south && !channel_behind(array.generation(), kind, port.port)) {
    array.remarks.doubt(Doubt::Kind::pl_port, port.tile, "a stream passes a port to programmable logic");
  }
}

}  // namespace

Dataflow::Way Dataflow::find_way(EndIndex source, std::optional<std::uint8_t> packet_id) {
  const TilePort port = ends_[source].port();
  if (end_at(port) != source) return {.is_broken = true};
  const SwitchPath path = follow_switches(array_, port, packet_id);
  Way way{.is_broken = path.is_broken, .taps = PortTaps(array_, path.ports)};
  for (const RouteEnd& exit : path.ends) {
    if (exit.kind != RouteEnd::Kind::endpoint) continue;
    doubt_unless_dma(array_, exit.at);
    const std::optional<EndIndex> sink = end_at(exit.at);
    way.is_broken |= !sink;
    way.by_packet |= exit.by_packet;
    if (!sink) continue;
    way.sinks.push_back(*sink);
    way.drops_header.push_back(exit.drops_header);
  }
  if (way.is_broken && !packet_id && std::ranges::any_of(switches_of(array_).downstream(port), &RouteEnd::by_packet)) {
    array_.remarks.doubt(Doubt::Kind::headers_in_data, port.tile,
                         "a channel sends packets whose headers are in its data");
  }
  if (way.is_broken || !way.by_packet) return way;
  note_arbiters(source, way, path.ports);
  for (const EndIndex sink : way.sinks) {
    std::vector<EndIndex>& senders = senders_of_[sink];
    const auto place = std::ranges::lower_bound(senders, source);
    if (place == senders.end() || *place != source) senders.insert(place, source);
  }
  return way;
}

void Dataflow::note_arbiters(EndIndex source, const Way& way, std::span<const TilePort> ports) {
  for (const TilePort& port : ports) {
    if (port.port.role != PortRole::master) continue;
    const SwitchRegisters& registers = array_.switch_at(port.tile);
    const std::uint32_t setting =
        array_.read(port.tile, registers.configuration(PortRole::master, *registers.index_of(port.port)));
    if (!SwitchRegisters::packet_mode.is_set(setting)) continue;
    const auto arbiter = static_cast<std::uint8_t>(SwitchRegisters::master_arbiter.get(setting));
    auto& users = arbiter_users_[{port.tile, arbiter}];
    const auto is_rival = [&](const auto& user) { return user.first != source && user.second != way.sinks; };
    if (std::ranges::any_of(users, is_rival)) {
      array_.remarks.add({.kind = Race::Kind::shared_arbiter, .tile = port.tile, .number = arbiter});
    }
    users.emplace_back(source, way.sinks);
  }
}

void Dataflow::steer(Circuit& circuit) {
  const EndIndex index = circuit.ends.front();
  StreamEnd& source = ends_[index];
  const bool holds_way = source.is_within_packet();
  if (circuit.way != nullptr && circuit.way->by_packet && !holds_way) disconnect(circuit);
  if (!source.is_open() && !holds_way) return;

  const std::optional<std::uint8_t> packet_id = source.packet_id();
  if (circuit.way == nullptr || packet_id != circuit.packet_id) {
    disconnect(circuit);
    auto found = ways_.find({index, packet_id});
    if (found == ways_.end()) found = ways_.emplace(std::pair(index, packet_id), find_way(index, packet_id)).first;
    circuit.taps.show(network_, PortState::idle);
    circuit.way = &found->second;
    circuit.packet_id = packet_id;
    circuit.taps = circuit.way->taps;
  }
  const Way& way = *circuit.way;
  if (!circuit.is_broken || way.is_broken) return;

  // A packet takes its receivers only when all are ready, so that no order of arrival can leave two packets each
  // holding what the other needs.
  const bool must_be_ready = way.by_packet && !holds_way;
  const auto is_free = [&](EndIndex sink) { return !circuit_of_[sink] && (!must_be_ready || ends_[sink].is_open()); };
  if (!std::ranges::all_of(way.sinks, is_free) || (must_be_ready && source.ready_at() > array_.now + 1)) return;
  if (way.by_packet) source.begin_packet();
  circuit.is_broken = false;
  for (const EndIndex sink : way.sinks) {
    circuit.ends.push_back(sink);
    circuit_of_[sink] = circuit_of_[index];
    if (way.by_packet) ends_[sink].set_last_sender(index);
  }
}

void Dataflow::disconnect(Circuit& circuit) {
  circuit.is_broken = true;
  for (; circuit.ends.size() > 1; circuit.ends.pop_back()) {
    const EndIndex sink = circuit.ends.back();
    circuit_of_[sink].reset();
    if (ends_[sink].is_open()) ends_[sink].set_moving(false);
    offer(sink);
  }
}

void Dataflow::offer(EndIndex sink) {
  if (!ends_[sink].is_open()) return;
  const std::vector<EndIndex>& senders = senders_of_[sink];
  const auto first =
      static_cast<std::size_t>(std::ranges::upper_bound(senders, ends_[sink].last_sender()) - senders.begin());
  for (std::size_t turn = 0; turn < senders.size(); ++turn) {
    const EndIndex sender = senders[(first + turn) % senders.size()];
    if (ends_[sender].is_open()) touch(*circuit_of_[sender]);
  }
}

void Dataflow::count_header(const Circuit& circuit) {
  const bool leads = ends_[circuit.ends.front()].send_header();
  for (std::size_t index = 1; index < circuit.ends.size(); ++index) {
    if (!leads || !circuit.way->drops_header[index - 1]) ends_[circuit.ends[index]].count_words(1);
  }
}

void Dataflow::allow_room(std::uint32_t words) {
  room_ = words;
  wake_all();
}

void Dataflow::use_room(Circuit& circuit) {
  StreamEnd& source = ends_[circuit.ends.front()];
  const std::span<const EndIndex> sinks = std::span(circuit.ends).subspan(1);
  const auto can_deliver = [&] {
    return !circuit.is_broken && std::ranges::all_of(sinks, [this](EndIndex sink) { return ends_[sink].is_open(); });
  };
  for (; circuit.held > 0 && can_deliver(); --circuit.held) {
    for (const EndIndex sink : sinks) {
      ends_[sink].count_words(1);
      ends_[sink].advance();
    }
  }
  if (can_deliver() || !source.is_open() || std::uint64_t{source.words_left()} + circuit.held >= room_) return;
  circuit.held += std::max(source.words_left(), 1U);
  static_cast<void>(source.send_header());
  source.count_words(source.words_left());
  locks_.woken.push_back(actor_of(circuit.ends.front()));
}

void Dataflow::doubt_other_senders(const StreamEnd* awaited) {
  for (const StreamEnd& end : ends_) {
    if (end.port().port.role != PortRole::master || !end.is_open()) continue;
    for (const RouteEnd& sender : switches_of(array_).upstream(end.port())) {
      if (sender.kind != RouteEnd::Kind::endpoint) continue;
      if (sender.at.port.kind != PortKind::core) doubt_unless_dma(array_, sender.at);
      if (sender.at.port.kind == PortKind::trace && &end == awaited) {
        array_.remarks.doubt(Doubt::Kind::trace_wait, end.port().tile, "the awaited channel receives trace");
      }
    }
  }
}

}  // namespace aieutil::sim
