#include "model/routes.hpp"

#include "base/json_field.hpp"
#include "base/text.hpp"

#include <set>

namespace aieutil::status {

void Routes::validate(const JsonField& field) const {
  if (version != present_version) field["version"].fail_expecting("wiring of version 1");
  if (connections.size() > most_connections) field.fail("more than " + count_of(most_connections, "connection"));
}

std::vector<TilePort> interface_ports(const Design& design, const Routes& routes) {
  std::vector<TilePort> ports;
  std::set<TilePort> known;
  const auto add = [&](TilePort port) {
    if (port.tile.row.value == 0 && known.insert(port).second) ports.push_back(port);
  };
  for (const DesignPort& port : design.ports) add({port.tile, port.stream});
  for (const Connection& connection : routes.connections) {
    add(connection.from);
    add(connection.to);
  }
  return ports;
}

}  // namespace aieutil::status
