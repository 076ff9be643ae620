#include "sim/model/trace_transport.hpp"

#include <algorithm>

#include "sim/model/archive.hpp"

namespace aieutil::sim {

TraceTransport::TraceTransport(TileArray& array, EventNetwork& network, Dataflow& dataflow)
    : array_(array),
      network_(network),
      dataflow_(dataflow),
      outlets_(2 * std::size_t{array.geometry().columns} + array.image().movers.size() + 1),
      agenda_(outlets_.size()),
      routes_(2 * array.tile_count()) {
  for (const PlacedMover& placed : array.image().movers) movers_.emplace_back(array.host_memory, placed.major_version);
}

TraceTransport::Route TraceTransport::find_route(Unit unit) {
  const ModuleRegisters& layout = registers_of(array_.generation(), unit.module);
  const PacketLabel label{.id = static_cast<std::uint8_t>(array_.read(unit.tile, layout.trace_packet_id())),
                          .type = static_cast<std::uint8_t>(array_.read(unit.tile, layout.trace_packet_type()))};
  const SwitchPath path = follow_switches(array_, {unit.tile, trace_port_of(unit.module)}, label.id);
  Route route{.outlet = outlets_.size() - 1,
              .header = PacketHeader{.source = unit.tile, .label = label}.encode(),
              .first_port = PortTaps(array_, std::span(path.ports).first(1)),
              .all_ports = PortTaps(array_, path.ports)};
  if (path.is_broken || path.ends.size() != 1) return route;
  const TilePort exit = path.ends.front().at;
  for (std::size_t index = 0; index < movers_.size(); ++index) {
    if (array_.image().movers[index].port != exit) continue;
    route.outlet -= movers_.size() - index;
    outlets_[route.outlet].mover = &movers_[index];
    return route;
  }
  StreamEnd* channel = dataflow_.channel_at(exit);
  if (channel == nullptr || exit.tile.row.value != 0 || !array_.geometry().reaches_memory(exit.tile.column))
    return route;
  route.outlet =
      2U * exit.tile.column.value + channel_behind(array_.generation(), TileKind::interface, exit.port)->number;
  outlets_[route.outlet].channel = channel;
  return route;
}

const TraceTransport::Route& TraceTransport::route_of(UnitIndex unit) {
  std::optional<Route>& route = routes_[unit.value];
  if (!route) route = find_route(network_.unit(unit).unit());
  return *route;
}

void TraceTransport::enlist(UnitIndex unit) {
  if (!network_.unit(unit).trace().has_packet()) return;
  const std::size_t outlet = route_of(unit).outlet;
  std::vector<UnitIndex>& waiting = outlets_[outlet].waiting;
  const auto place = std::ranges::lower_bound(waiting, unit);
  if (place == waiting.end() || *place != unit) waiting.insert(place, unit);
  agenda_.set(outlet, array_.now + 1);
}

void TraceTransport::refresh_routes() {
  if (std::exchange(routes_known_, true)) return;
  std::ranges::fill(routes_, std::nullopt);
  for (Outlet& outlet : outlets_) outlet.waiting.clear();
  for (const UnitIndex unit : network_.indices()) enlist(unit);
  for (Outlet& outlet : outlets_) {
    if (outlet.busy_until) static_cast<void>(route_of(outlet.last_served));  // For the outlet's channel.
  }
}

void TraceTransport::collect() {
  for (const UnitIndex unit : network_.senders) enlist(unit);
  network_.senders.clear();
}

void TraceTransport::rewire() {
  refresh_routes();
  collect();
  for (std::size_t outlet = 0; outlet < outlets_.size(); ++outlet) agenda_.set(outlet, array_.now + 1);
}

bool TraceTransport::send_packet(Outlet& outlet) {
  const auto drain = [&outlet] {
    while (!outlet.rest.empty() && outlet.is_open()) {
      const std::size_t taken =
          outlet.mover != nullptr ? outlet.mover->receive(outlet.rest) : outlet.channel->receive(outlet.rest);
      outlet.rest.erase(outlet.rest.begin(), outlet.rest.begin() + static_cast<std::ptrdiff_t>(taken));
    }
  };
  if (!outlet.is_open()) return false;
  drain();
  // A unit that was reset has lost its packets.
  std::erase_if(outlet.waiting, [this](UnitIndex unit) { return !network_.unit(unit).trace().has_packet(); });
  if (outlet.waiting.empty() || !outlet.is_open()) return false;

  const auto after = std::ranges::upper_bound(outlet.waiting, outlet.last_served);
  const UnitIndex unit = outlet.last_served = after == outlet.waiting.end() ? outlet.waiting.front() : *after;
  TraceUnit& trace = network_.unit(unit).trace();
  const TracePayload payload = trace.take_packet();
  if (!trace.has_packet()) {
    std::erase(outlet.waiting, unit);
    network_.wake(unit);  // It may have an overrun to end.
  }
  outlet.rest.push_back(route_of(unit).header);
  outlet.rest.insert(outlet.rest.end(), payload.begin(), payload.end());
  drain();
  return true;
}

CycleNumber TraceTransport::serve(Outlet& outlet) {
  const CycleNumber cycle = array_.now + 1;
  if (outlet.busy_until && *outlet.busy_until <= cycle) {
    route_of(outlet.last_served).all_ports.show(network_, PortState::idle);
    outlet.busy_until.reset();
  }
  if (!outlet.busy_until && send_packet(outlet))
    outlet.busy_until = cycle + array_.geometry().traits().cycles_to_move(trace_packet_words);
  if (outlet.channel != nullptr && outlet.channel->feed() == nullptr && outlet.channel->is_open()) {
    outlet.channel->set_moving(outlet.busy_until.has_value());
  }
  for (const UnitIndex unit : outlet.waiting) route_of(unit).first_port.show(network_, PortState::stalled);
  if (!outlet.busy_until) return never;

  const PortTaps& ports = route_of(outlet.last_served).all_ports;
  const CycleNumber last_word = *outlet.busy_until - 1;
  ports.show(network_, PortState::running);
  if (cycle == last_word) ports.raise_tlast(network_);
  return cycle < last_word && !ports.empty() ? last_word : *outlet.busy_until;
}

void TraceTransport::run_cycle() {
  while (agenda_.earliest() <= array_.now + 1) {
    const std::size_t outlet = agenda_.take();
    agenda_.set(outlet, serve(outlets_[outlet]));
  }
}

void TraceTransport::flush() {
  refresh_routes();
  collect();
  for (std::size_t index = 0; index < outlets_.size(); ++index) {
    Outlet& outlet = outlets_[index];
    if (!outlet.is_open()) continue;
    for (const UnitIndex unit : outlet.waiting) route_of(unit).first_port.show(network_, PortState::idle);
    const UnitIndex under_way = outlet.last_served;
    while (send_packet(outlet)) {
    }
    if (outlet.busy_until) outlet.last_served = under_way;
    agenda_.set(index, array_.now + 1);
  }
}

void TraceTransport::restored() const {
  for (const Outlet& outlet : outlets_) {
    require_intact(std::ranges::count(network_.indices(), outlet.last_served) == 1);
  }
}

}  // namespace aieutil::sim
