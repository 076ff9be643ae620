#include "array/router.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "array/switch_map.hpp"

namespace aieutil {
namespace {

/// A slave port that the search has reached, and the hops that led there.
struct Arrival {
  TilePort slave;
  std::vector<Hop> hops;
  unsigned cost = 0;
};

std::vector<Hop> hops_from(const Geometry& geometry, const Arrival& here) {
  using enum PortKind;
  const TileKind tile_kind = geometry.kind_of(here.slave.tile);
  const auto passage =
      1 + std::ranges::count(here.hops, here.slave.tile, [](const Hop& hop) { return hop.slave.tile; });
  std::vector<Hop> hops;
  for (const PortKind kind : {south, north, west, east, fifo, core, dma}) {
    // Highest first, because an interface tile's trace can go sideways only by port 0.
    for (unsigned number = switch_of(geometry.generation, tile_kind).count(PortRole::master, kind); number-- > 0;) {
      if (!may_connect(geometry.generation, tile_kind, here.slave.port, master_port(kind, number))) continue;
      hops.push_back({.slave = here.slave, .master = master_port(kind, number), .passage = static_cast<int>(passage)});
    }
  }
  return hops;
}

}  // namespace

std::vector<Hop> find_route(const Geometry& geometry, std::span<const TilePort> starts, const RouteRules& rules) {
  // A*: the lowest estimate of the whole cost first, then the nearest to a goal, then the earliest.
  std::map<std::tuple<unsigned, unsigned, std::size_t>, Arrival> open;
  std::set<TilePort> reached;
  const auto arrive = [&](Arrival arrival) {
    const unsigned to_go = rules.least_cost_from(arrival.slave.tile);
    const std::tuple rank{arrival.cost + to_go, to_go, reached.size()};
    if (reached.insert(arrival.slave).second) open.emplace(rank, std::move(arrival));
  };
  for (const TilePort start : starts) arrive({.slave = start});
  while (!open.empty()) {
    Arrival here = std::move(open.extract(open.begin()).mapped());
    const std::vector<Hop> hops = hops_from(geometry, here);
    here.hops.emplace_back();
    if (const auto last = std::ranges::find_if(hops, std::cref(rules.is_goal)); last != hops.end()) {
      here.hops.back() = *last;
      return std::move(here.hops);
    }
    for (const Hop& hop : hops) {
      const std::optional<TilePort> next = port_beyond(geometry, hop.exit());
      const std::optional<unsigned> cost = next && !reached.contains(*next) ? rules.cost(hop, *next) : std::nullopt;
      here.hops.back() = hop;
      if (cost) arrive({.slave = *next, .hops = here.hops, .cost = here.cost + *cost});
    }
  }
  return {};
}

}  // namespace aieutil
