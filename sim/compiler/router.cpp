#include "sim/compiler/router.hpp"

#include <algorithm>
#include <cstdlib>
#include <queue>
#include <tuple>

namespace aieutil::sim {
namespace {

constexpr std::size_t ports_per_switch = 32;
constexpr unsigned hop_cost = 2;
constexpr unsigned ungating_cost = 3;

unsigned least_cost(Tile from, Tile to) {
  return hop_cost *
         static_cast<unsigned>(std::abs(from.column.value - to.column.value) + std::abs(from.row.value - to.row.value));
}

}  // namespace

Router::Router(Layout& layout)
    : layout_(layout), taken_(ports_per_switch * layout.geometry().columns * layout.geometry().rows) {}

std::size_t Router::key_of(TilePort slave) const {
  const Geometry& geometry = layout_.geometry();
  const std::size_t tile = std::size_t{slave.tile.column.value} * geometry.rows + slave.tile.row.value;
  return ports_per_switch * tile + *switch_of(geometry.generation, geometry.kind_of(slave.tile)).index_of(slave.port);
}

std::vector<Router::Visit> Router::onward(const Visit& from) const {
  const Geometry& geometry = layout_.geometry();
  const Tile tile = from.slave.tile;
  const TileKind tile_kind = geometry.kind_of(tile);
  std::vector<Visit> visits;
  for (const PortKind kind : {PortKind::south, PortKind::north, PortKind::west, PortKind::east, PortKind::fifo}) {
    // A trace port reaches few masters, but all of them by way of a FIFO.
    if (kind == PortKind::fifo && from.slave.port.kind != PortKind::trace) continue;
    // Highest first, because an interface tile's trace can go sideways only by port 0.
    for (unsigned number = switch_of(geometry.generation, tile_kind).count(PortRole::master, kind); number-- > 0;) {
      const SwitchPort master = master_port(kind, number);
      const std::optional<TilePort> slave =
          kind == PortKind::fifo ? TilePort{tile, slave_port(kind, number)} : far_end(geometry, {tile, master});
      if (!slave || taken_[key_of(*slave)] || !may_connect(geometry.generation, tile_kind, from.slave.port, master))
        continue;
      const unsigned cost = from.cost + hop_cost + (layout_.has_clock(slave->tile) ? 0 : ungating_cost);
      visits.push_back({.slave = *slave, .cost = cost, .master = master});
    }
  }
  return visits;
}

std::vector<Hop> Router::take_hops(const std::vector<Visit>& visits, std::size_t last, SwitchPort exit) {
  std::vector<Hop> hops;
  for (std::optional<std::size_t> at = last; at; at = visits[*at].previous) {
    const Visit& visit = visits[*at];
    hops.push_back({.tile = visit.slave.tile, .slave = visit.slave.port, .master = std::exchange(exit, visit.master)});
    taken_[key_of(visit.slave)] = true;
    layout_.ungate(visit.slave.tile);
  }
  std::ranges::reverse(hops);
  return hops;
}

std::optional<std::vector<Hop>> Router::take_route(std::span<const TilePort> starts, Tile target, const Exit& exit) {
  // A*: the lowest estimate first, then the nearest to the target, then the earliest.
  using Rank = std::tuple<unsigned, unsigned, std::size_t>;
  std::priority_queue<Rank, std::vector<Rank>, std::greater<>> frontier;
  std::vector<Visit> visits;
  std::vector<bool> seen(taken_.size());
  const auto add = [&](const Visit& visit) {
    if (seen[key_of(visit.slave)]) return;
    seen[key_of(visit.slave)] = true;
    const unsigned remaining = least_cost(visit.slave.tile, target);
    frontier.emplace(visit.cost + remaining, remaining, visits.size());
    visits.push_back(visit);
  };
  for (const TilePort& start : starts) add({.slave = start});
  while (!frontier.empty()) {
    const std::size_t at = std::get<2>(frontier.top());
    frontier.pop();
    if (const std::optional<SwitchPort> master = exit(visits[at].slave)) return take_hops(visits, at, *master);
    for (Visit& next : onward(visits[at])) {
      next.previous = at;
      add(next);
    }
  }
  return std::nullopt;
}

bool Router::connect(TilePort source, TilePort sink) {
  const Geometry& geometry = layout_.geometry();
  std::vector<TilePort>& slaves = circuits_.try_emplace(source, 1, source).first->second;
  const auto hops = take_route(slaves, sink.tile, [&](TilePort slave) {
    const bool arrives =
        slave.tile == sink.tile && may_connect(geometry.generation, geometry.kind_of(sink.tile), slave.port, sink.port);
    return arrives ? std::optional(sink.port) : std::nullopt;
  });
  if (!hops) return false;
  for (const Hop& hop : *hops) {
    layout_.driver().connect_circuit(hop.tile, hop.slave, hop.master);
    slaves.push_back({hop.tile, hop.slave});
  }
  return true;
}

}  // namespace aieutil::sim
