#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "arch/stream_switch.hpp"
#include "array/register_access.hpp"

namespace aieutil {

/// Bit n stands for packet id n. A circuit passes them all.
using PacketIds = std::uint32_t;
constexpr PacketIds all_packet_ids = UINT32_MAX;

/// One connection inside a switch, seen from its other port.
struct SwitchLink {
  SwitchPort port;
  PacketIds ids = all_packet_ids;
};

struct RouteEnd {
  enum class Kind : std::uint8_t {
    /// A core, a DMA, a trace unit, or what lies south of an interface tile.
    endpoint,
    /// Nothing is connected beyond `at`.
    broken,
    /// The route goes on into a tile that cannot be read.
    unreadable,
  };

  Kind kind = Kind::endpoint;
  /// The last port that the route is known to pass.
  TilePort at;
  /// The packets that travel the whole way.
  PacketIds ids = all_packet_ids;
  bool drops_header = false;
};

/// The routes that the stream switches' registers describe. It only reads, and only the tiles that `is_readable`
/// accepts: leave out those that are gated or outside the partition.
class SwitchMap {
 public:
  SwitchMap(RegisterAccess& registers, Geometry geometry, std::function<bool(Tile)> is_readable);

  [[nodiscard]] bool is_readable(Tile tile) const { return geometry_.contains(tile) && is_readable_(tile); }
  /// False too for a port that the tile lacks or that cannot be read.
  [[nodiscard]] bool is_enabled(TilePort port);
  /// The ports of the same switch that a slave feeds, or that feed a master.
  [[nodiscard]] std::vector<SwitchLink> links_of(TilePort port);
  /// The port at the other end of a wire or a switch's FIFO. Nothing for an endpoint.
  [[nodiscard]] std::optional<TilePort> beyond(TilePort port) const;

  /// Where the words that enter by a slave port go. A loop is walked once and has no end.
  [[nodiscard]] std::vector<RouteEnd> downstream(TilePort slave) { return follow(slave); }
  /// Where the words that leave by a master port come from: one source for a circuit, any number for packets.
  [[nodiscard]] std::vector<RouteEnd> upstream(TilePort master) { return follow(master); }

  /// Whether the port exists and no configuration mentions it, not even half a connection.
  [[nodiscard]] bool is_unused(TilePort port);
  /// Bit n: a packet route of this switch uses arbiter n.
  [[nodiscard]] std::uint8_t arbiters_in_use(Tile tile);

 private:
  [[nodiscard]] const SwitchRegisters& switch_at(Tile tile) const;
  [[nodiscard]] std::uint32_t configuration(Tile tile, PortRole role, unsigned index);
  [[nodiscard]] PacketIds ids_between(Tile tile, unsigned slave, unsigned master);
  [[nodiscard]] bool drops_header(TilePort port);
  [[nodiscard]] std::vector<RouteEnd> follow(TilePort first);

  RegisterAccess& registers_;
  Geometry geometry_;
  std::function<bool(Tile)> is_readable_;
};

}  // namespace aieutil
