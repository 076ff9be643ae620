#include "measure/trace/route_layer.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <tuple>

#include "measure/trace/compiled_routes.hpp"

namespace aieutil::trace_setup {
namespace {

/// The fields have room for eight, but AMD's manuals promise six.
constexpr unsigned arbiters = 6;
constexpr std::uint32_t multiplexer_to_noc = 2;
/// The FIFO leads back into the same switch: it is the way out for a trace port, which cannot reach every master.
constexpr std::array passable_kinds{PortKind::south, PortKind::west, PortKind::east, PortKind::north, PortKind::fifo};
constexpr unsigned fifo_length = 4;

unsigned free_arbiters(SwitchMap& switches, Tile tile) {
  return ~unsigned{switches.arbiters_in_use(tile)} & ((1U << arbiters) - 1);
}

}  // namespace

RouteLayer::RouteLayer(Partition partition, SwitchMap& switches, Sinks& sinks, Staging& staging)
    : switches_(switches), sinks_(sinks), staging_(staging), driver_(staging, staging.geometry()) {
  for (PartitionColumn column; column.value < partition.width; ++column.value) {
    Sink sink{.tile = {.column = partition.place(column)}};
    if (!staging.geometry().reaches_memory(sink.tile.column)) continue;
    for (; sink.channel.number < driver_.dma(sink.tile).channels; ++sink.channel.number) {
      if (switches.is_unused(port_of(sink)) && sinks.obstacle(sink).empty() &&
          staging.read_field(sink.tile, interface_multiplexer(sink.channel)) != multiplexer_to_noc) {
        loads_[sink] = 0;
      }
    }
  }
}

std::optional<Sink> RouteLayer::lay(Unit unit) {
  const auto is_crowded = [this](const auto& load) { return load.second >= most_load_; };
  std::optional<Path> path = search(trace_port_of(unit));
  while (!path && std::ranges::any_of(loads_, is_crowded)) {
    most_load_ += most_load_ / 2;
    dead_ends_.clear();
    path = search(trace_port_of(unit));
  }
  if (!path) return std::nullopt;
  build(*path);
  return path->sink;
}

/// The other channel of a tile may have taken its last descriptor since the channels were listed.
bool RouteLayer::has_room(Sink sink) {
  const auto load = loads_.find(sink);
  return load != loads_.end() && load->second < most_load_ && sinks_.obstacle(sink).empty();
}

/// For each column, how far it is to one with a channel that has room.
std::vector<unsigned> RouteLayer::columns_to_go() {
  const int columns = staging_.geometry().columns;
  std::vector<unsigned> distances(static_cast<std::size_t>(columns), static_cast<unsigned>(columns));
  for (const auto& [sink, load] : loads_) {
    if (load >= most_load_) continue;
    for (int column = 0; column < columns; ++column) {
      unsigned& distance = distances[static_cast<std::size_t>(column)];
      distance = std::min(distance, static_cast<unsigned>(std::abs(column - sink.tile.column.value)));
    }
  }
  return distances;
}

std::vector<SwitchPort> RouteLayer::exits_for(TilePort slave) const {
  const Geometry& geometry = staging_.geometry();
  const TileKind kind = geometry.kind_of(slave.tile);
  std::vector<SwitchPort> exits;
  for (const PortKind side : passable_kinds) {
    for (unsigned number = 0; number < switch_of(geometry.generation, kind).count(PortRole::master, side); ++number) {
      const SwitchPort master = master_port(side, number);
      if (may_connect(geometry.generation, kind, slave.port, master)) exits.push_back(master);
    }
  }
  return exits;
}

/// Where packets end up that leave by this master, if it belongs to a tree with room or could be the root of one.
std::optional<Sink> RouteLayer::sink_through(TilePort master, bool has_arbiter) {
  if (const auto branch = branches_.find(master); branch != branches_.end()) {
    return has_room(branch->second.sink) ? std::optional(branch->second.sink) : std::nullopt;
  }
  if (!has_arbiter || master.tile.row.value != 0) return std::nullopt;
  const std::optional<DmaChannel> channel = channel_behind(TileKind::interface, master.port);
  if (!channel || !has_room({master.tile, *channel})) return std::nullopt;
  return Sink{master.tile, *channel};
}

/// Each passage through a switch takes an arbiter, and a path may pass one switch twice.
bool RouteLayer::has_arbiter_for(const std::vector<Arrival>& arrivals, std::size_t last) {
  const Tile tile = arrivals[last].slave.tile;
  int passages = 0;
  for (std::optional<std::size_t> at = last; at; at = arrivals[*at].previous) {
    passages += arrivals[*at].slave.tile == tile ? 1 : 0;
  }
  return passages <= std::popcount(free_arbiters(switches_, tile));
}

std::vector<RouteLayer::Hop> RouteLayer::hops_to(const std::vector<Arrival>& arrivals, std::size_t last,
                                                 SwitchPort exit) {
  std::vector<Hop> hops;
  for (std::optional<std::size_t> at = last; at; at = arrivals[*at].previous) {
    hops.push_back({.slave = arrivals[*at].slave, .master = exit});
    exit = arrivals[*at].by_master;
  }
  return hops;
}

/// A* over slave ports. Heading straight for a channel keeps the registers that must be read few.
std::optional<RouteLayer::Path> RouteLayer::search(TilePort start) {
  const std::vector<unsigned> sideways = columns_to_go();
  std::vector<Arrival> arrivals{{.slave = start}};
  std::set<TilePort> reached{start};
  // The estimated whole length, the part of it still to go, and the position in `arrivals`.
  std::set<std::tuple<unsigned, unsigned, std::size_t>> open{{0, 0, 0}};
  while (!open.empty()) {
    const std::size_t at = std::get<2>(open.extract(open.begin()).value());
    const Arrival here = arrivals[at];
    const bool has_arbiter = has_arbiter_for(arrivals, at);
    const std::vector<SwitchPort> exits = exits_for(here.slave);
    for (const SwitchPort exit : exits) {
      if (const std::optional<Sink> sink = sink_through({here.slave.tile, exit}, has_arbiter)) {
        return Path{.hops = hops_to(arrivals, at, exit), .sink = *sink};
      }
    }
    if (!has_arbiter) continue;
    for (const SwitchPort exit : exits) {
      const std::optional<TilePort> next = switches_.beyond({here.slave.tile, exit});
      if (!next || dead_ends_.contains(*next) || !reached.insert(*next).second) continue;
      if (!switches_.is_unused({here.slave.tile, exit}) || !switches_.is_unused(*next)) continue;
      const unsigned length = here.length + (exit.kind == PortKind::fifo ? fifo_length : 1);
      const unsigned to_go = next->tile.row.value + sideways[next->tile.column.value];
      open.emplace(length + to_go, to_go, arrivals.size());
      arrivals.push_back({.slave = *next, .previous = at, .by_master = exit, .length = length});
    }
  }
  dead_ends_.merge(reached);
  return std::nullopt;
}

/// The hops run from the sink's end, so no port is opened before the way beyond it is.
void RouteLayer::build(const Path& path) {
  for (const Hop& hop : path.hops) {
    const Tile tile = hop.slave.tile;
    const auto [branch, is_new] = branches_.try_emplace({tile, hop.master}, Branch{.sink = path.sink});
    std::uint8_t& arbiter = branch->second.arbiter;
    if (is_new) {
      arbiter = static_cast<std::uint8_t>(std::countr_zero(free_arbiters(switches_, tile)));
      driver_.enable_packet_master(tile, hop.master, {.arbiter = arbiter, .selects = 1});
    }
    driver_.enable_slave_slot(tile, hop.slave.port, {.arbiter = arbiter});
    driver_.enable_packet_slave(tile, hop.slave.port);
  }
  ++loads_[path.sink];
  sinks_.take(path.sink);
}

}  // namespace aieutil::trace_setup
