#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/design.hpp"

namespace aieutil::status {

/// A stream from end to end. Each end is a core's port, a DMA's, or a SOUTH port of an interface tile.
struct Connection {
  TilePort from;
  TilePort to;
  /// Only some packets go this way, so a receiver that is full need not hold the sender back.
  bool some_packets = false;

  friend constexpr auto operator<=>(const Connection&, const Connection&) = default;
  static void fields(auto& self, auto& field) {
    field("from", self.from);
    field("to", self.to);
    field("some_packets", self.some_packets);
  }
};

/// Where else the words of an interface port can be counted.
struct PortRoute {
  TilePort port;
  /// One port in each of the next tiles that carries these words and no others, nearest first.
  std::vector<TilePort> passes;

  static void fields(auto& self, auto& field) {
    field("port", self.port);
    field("passes", self.passes);
  }
};

/// The data streams that the switch registers describe. Trace and control streams are left out. Shared buffers and
/// cascades pass no switch, so no register shows them.
struct Routes {
  static constexpr unsigned present_version = 1;
  /// Several times what the switches of the largest array can join.
  static constexpr std::size_t most_connections = 20'000;

  unsigned version = present_version;
  std::vector<Connection> connections;
  std::vector<PortRoute> port_routes;
  /// What the device said if it refused the switch registers; the lists are then empty.
  std::optional<std::string> refusal;

  static void fields(auto& self, auto& field) {
    field("version", self.version);
    field("connections", self.connections);
    field("port_routes", self.port_routes);
    field("refusal", self.refusal);
  }
  void validate(const JsonField& field) const;
};

/// What a report of the array's state tells of its streams, so that a saved one gives the chain that the device gave.
struct ReportedRoutes {
  struct Port {
    std::string name;
    PortType type = PortType::plio;
    Direction direction = Direction::input;
    TilePort at;

    static void fields(auto& self, auto& field) {
      field("name", self.name);
      field("type", self.type);
      field("direction", self.direction);
      field("at", self.at);
    }
  };
  std::vector<Connection> streams;
  std::vector<Port> ports;

  static void fields(auto& self, auto& field) {
    field("streams", self.streams);
    field("ports", self.ports);
  }
};

/// The ports by which data enters or leaves the array: those that the design names, then those that only routes show.
[[nodiscard]] std::vector<TilePort> interface_ports(const Design& design, const Routes& routes);

}  // namespace aieutil::status
