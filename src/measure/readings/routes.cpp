#include "measure/readings/routes.hpp"

#include <algorithm>
#include <set>

#include "array/switch_map.hpp"

namespace aieutil::status {
namespace {

constexpr std::size_t most_passes = 8;

bool carries_data(TilePort port) { return port.port.kind != PortKind::control && port.port.kind != PortKind::trace; }

PortRoute route_of(SwitchMap& switches, const Geometry& geometry, TilePort port) {
  PortRoute route{.port = port};
  for (TilePort at = port; route.passes.size() < most_passes;) {
    const std::vector<SwitchLink> links = switches.links_of(at);
    if (links.size() != 1) break;
    const TilePort exit{at.tile, links.front().port};
    const std::optional<TilePort> next = port_beyond(geometry, exit);
    if (!next || switches.links_of(exit).size() != 1 || !switches.is_enabled(*next)) break;
    route.passes.push_back(*next);
    at = *next;
  }
  return route;
}

Routes follow_streams(SwitchMap& switches, const Geometry& geometry) {
  Routes routes;
  std::set<TilePort> interface_ports;
  for (const auto& [source, end] : switches.flows()) {
    if (end.kind != RouteEnd::Kind::endpoint || !carries_data(source) || !carries_data(end.at)) continue;
    routes.connections.push_back({.from = source, .to = end.at, .some_packets = end.ids != all_packet_ids});
    for (const TilePort port : {source, end.at}) {
      if (geometry.kind_of(port.tile) == TileKind::interface) interface_ports.insert(port);
    }
  }
  for (const TilePort port : interface_ports) routes.port_routes.push_back(route_of(switches, geometry, port));
  return routes;
}

}  // namespace

Routes read_routes(Device& device, const Design& design) {
  const DeviceStep step(device);
  std::set<Tile> tiles;
  for (unsigned column = 0; column < design.partition.width; ++column) {
    for (unsigned row = 0; row < design.geometry.rows; ++row) {
      const Tile tile = tile_at(design.partition.first.value + column, row);
      if (!device.is_gated(tile)) tiles.insert(tile);
    }
  }
  SwitchMap switches(device, design.geometry, [&](Tile tile) { return tiles.contains(tile); });
  try {
    return follow_streams(switches, design.geometry);
  } catch (const DesignGone&) {
    throw;
  } catch (const Error& error) {
    return {.refusal = error.what()};
  }
}

}  // namespace aieutil::status
