#include "measure/trace/route_layer.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace aieutil::trace_setup {
namespace {

/// The fields have room for eight, but AMD's manuals promise six.
constexpr unsigned arbiters = 6;
constexpr std::uint32_t multiplexer_to_noc = 2;
/// The FIFO leads back into the same switch: it is the way out for a trace port, which cannot reach every master.
constexpr unsigned fifo_length = 4;

unsigned free_arbiters(SwitchMap& switches, Tile tile) {
  return ~unsigned{switches.arbiters_in_use(tile)} & ((1U << arbiters) - 1);
}

}  // namespace

RouteLayer::RouteLayer(Partition partition, SwitchMap& switches, Sinks& sinks, Staging& staging)
    : partition_(partition),
      switches_(switches),
      sinks_(sinks),
      staging_(staging),
      driver_(staging, staging.geometry()) {
  for (PartitionColumn column; column.value < partition.width; ++column.value) {
    Sink sink{.tile = {.column = partition.place(column)}};
    if (!staging.geometry().reaches_memory(sink.tile.column)) continue;
    for (; sink.channel.number < driver_.dma(sink.tile).channels; ++sink.channel.number) {
      if (switches.is_unused(port_of(staging.geometry().generation, sink)) && sinks.obstacle(sink).empty() &&
          staging.read_field(sink.tile, interface_multiplexer(staging.geometry().generation, sink.channel)) !=
              multiplexer_to_noc) {
        loads_[sink] = 0;
      }
    }
  }
}

std::optional<RouteLayer::Destination> RouteLayer::lay(Unit unit) {
  const auto is_crowded = [this](const auto& load) { return load.second >= most_load_; };
  std::vector<Hop> hops = search(trace_port_of(unit));
  while (hops.empty()) {
    if (std::ranges::any_of(loads_, is_crowded)) {
      most_load_ += most_load_ / 2;
    } else if (!std::exchange(has_adopted_, true)) {
      adopt_compiled_routes();
    } else {
      return std::nullopt;
    }
    dead_ends_.clear();
    hops = search(trace_port_of(unit));
  }
  const Destination destination = *destination_through(hops.back());
  build(hops, destination);
  return destination;
}

std::string RouteLayer::lack_below(AbsoluteRow row) {
  if (loads_.empty()) return "S2MM channel of an interface DMA free";
  for (unsigned from = row.value; from > 0; --from) {
    const unsigned streams = switch_of(staging_.geometry().generation, staging_.geometry().kind_of(tile_at(0, from)))
                                 .count(PortRole::master, PortKind::south);
    bool is_full = true;
    for (unsigned n = 0; is_full && n < streams * partition_.width; ++n) {
      is_full = !switches_.is_unused(
          {tile_at(partition_.first.value + n / streams, from), master_port(PortKind::south, n % streams)});
    }
    if (is_full)
      return fmt::format("stream from row {} down to row {} free, of {} in each column that it uses", from, from - 1,
                         streams);
  }
  return "way through unused ports of clocked tiles to a free interface DMA channel";
}

void RouteLayer::adopt_compiled_routes() {
  for (const auto& [source, end] : switches_.flows()) {
    if (source.port.kind != PortKind::trace || end.drops_header || end.at.tile.row.value != 0) continue;
    const std::optional<DmaChannel> channel =
        channel_behind(staging_.geometry().generation, TileKind::interface, end.at.port);
    if (!channel || loads_.contains({end.at.tile, *channel})) continue;
    const Destination destination{{end.at.tile, *channel}, static_cast<std::uint8_t>(std::countr_zero(end.ids))};
    const SwitchPath path = switches_.path_of(source, destination.packet_id);
    if (path.is_broken || path.ends.size() != 1 || !sink_behind(end.at, sinks_, staging_) ||
        !sinks_.obstacle(destination.sink).empty()) {
      continue;
    }
    loads_[destination.sink] = 1;
    for (std::size_t at = 0; at < path.ports.size(); at += 2)
      adopt_hop(path.ports[at], path.ports[at + 1], destination);
  }
}

/// A circuit has no slot, and cannot be joined.
void RouteLayer::adopt_hop(TilePort slave, TilePort master, Destination destination) {
  if (const std::optional<std::uint32_t> slot = switches_.slot_for(slave, destination.packet_id)) {
    branches_[master] = {destination,
                         {.select = static_cast<std::uint8_t>(SwitchRegisters::slot_select.get(*slot)),
                          .arbiter = static_cast<std::uint8_t>(SwitchRegisters::slot_arbiter.get(*slot))}};
  }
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

/// Where packets end up that take this hop, if its master belongs to a tree with room or could be the root of one.
std::optional<RouteLayer::Destination> RouteLayer::destination_through(const Hop& hop) {
  if (const auto branch = branches_.find(hop.exit()); branch != branches_.end()) {
    const Destination destination = branch->second.destination;
    return has_room(destination.sink) ? std::optional(destination) : std::nullopt;
  }
  if (hop.slave.tile.row.value != 0) return std::nullopt;
  const std::optional<DmaChannel> channel =
      channel_behind(staging_.geometry().generation, TileKind::interface, hop.master);
  if (!channel || !has_room({hop.slave.tile, *channel}) || !has_arbiter_for(hop)) return std::nullopt;
  if (!switches_.is_unused(hop.exit())) return std::nullopt;
  return Destination{.sink = {hop.slave.tile, *channel}};
}

/// Each passage through a switch takes an arbiter.
bool RouteLayer::has_arbiter_for(const Hop& hop) {
  return hop.passage <= std::popcount(free_arbiters(switches_, hop.slave.tile));
}

/// Heading straight for a channel keeps the registers that must be read few.
std::vector<Hop> RouteLayer::search(TilePort start) {
  const std::vector<unsigned> sideways = columns_to_go();
  std::set<TilePort> reached;
  const auto cost = [&](const Hop& hop, TilePort next) -> std::optional<unsigned> {
    if (dead_ends_.contains(next) || !switches_.is_unused(hop.exit()) || !switches_.is_unused(next) ||
        !has_arbiter_for(hop)) {
      return std::nullopt;
    }
    reached.insert(next);
    return hop.master.kind == PortKind::fifo ? fifo_length : 1;
  };
  std::vector<Hop> hops =
      find_route(staging_.geometry(), {&start, 1},
                 {.is_goal = [&](const Hop& hop) { return destination_through(hop).has_value(); },
                  .cost = cost,
                  .least_cost_from = [&](Tile tile) { return tile.row.value + sideways[tile.column.value]; }});
  if (hops.empty()) dead_ends_.merge(reached);
  return hops;
}

/// From the sink's end, so that no port is opened before the way beyond it is.
void RouteLayer::build(const std::vector<Hop>& hops, Destination destination) {
  for (auto hop = hops.rbegin(); hop != hops.rend(); ++hop) {
    const Tile tile = hop->slave.tile;
    const auto [branch, is_new] = branches_.try_emplace(hop->exit(), Branch{.destination = destination});
    std::uint8_t& arbiter = branch->second.slot.arbiter;
    if (is_new) {
      arbiter = static_cast<std::uint8_t>(std::countr_zero(free_arbiters(switches_, tile)));
      driver_.enable_packet_master(tile, hop->master, {.arbiter = arbiter, .selects = 1});
    }
    driver_.enable_slave_slot(tile, hop->slave.port, branch->second.slot);
    driver_.enable_packet_slave(tile, hop->slave.port);
  }
  ++loads_[destination.sink];
  sinks_.take(destination.sink);
}

}  // namespace aieutil::trace_setup
