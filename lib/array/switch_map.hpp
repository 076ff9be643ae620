#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "arch/stream_switch.hpp"

namespace aieutil {

/// Bit n stands for packet id n. A circuit passes them all.
using PacketIds = std::uint32_t;
constexpr PacketIds all_packet_ids = UINT32_MAX;

/// One connection inside a switch, seen from its other port.
struct SwitchLink {
  SwitchPort port;
  PacketIds ids = all_packet_ids;
  bool by_packet = false;
  bool drops_header = false;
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
  /// Some switch on the way routes by packet id. Otherwise the whole way is a circuit.
  bool by_packet = false;
  bool drops_header = false;
};

/// All that lies downstream or upstream of a port.
struct SwitchPath {
  /// Those that are passed, from the first.
  std::vector<TilePort> ports;
  std::vector<RouteEnd> ends;
  /// Some branch leads nowhere or in a circle, which holds up all of them.
  bool is_broken = false;
};

/// One source of words and one end that they reach.
struct SwitchFlow {
  TilePort source;
  RouteEnd end;
};

/// The port at the other end of a wire or a switch's FIFO. Nothing for an endpoint.
[[nodiscard]] std::optional<TilePort> port_beyond(const Geometry& geometry, TilePort port);

/// The routes that the stream switches' registers describe. It only reads. On a device, give `is_readable` to keep it
/// off tiles that are gated or outside the partition. It keeps nothing, so it sees later writes.
class SwitchMap {
 public:
  /// `registers` is anything with a `read(Tile, Offset)`: a device, a register image, the simulator's tiles.
  SwitchMap(auto& registers, const Geometry& geometry, std::function<bool(Tile)> is_readable = {})
      : read_([&registers](Tile tile, Offset offset) { return registers.read(tile, offset); }),
        geometry_(geometry),
        is_readable_(std::move(is_readable)) {}

  [[nodiscard]] bool is_readable(Tile tile) const {
    return geometry_.contains(tile) && (!is_readable_ || is_readable_(tile));
  }
  /// False too for a port that the tile lacks or that cannot be read.
  [[nodiscard]] bool is_enabled(TilePort port);
  /// The ports of the same switch that a slave feeds, or that feed a master.
  [[nodiscard]] std::vector<SwitchLink> links_of(TilePort port);

  /// The first slot of a slave that matches a packet. Nothing unless the slave is one that routes packets.
  [[nodiscard]] std::optional<std::uint32_t> slot_for(TilePort slave, unsigned packet_id);

  /// Where the words that enter by a slave port go. A loop is walked once and has no end.
  [[nodiscard]] std::vector<RouteEnd> downstream(TilePort slave) { return follow(slave, all_packet_ids, true).ends; }
  /// Where the words that leave by a master port come from: one source for a circuit, any number for packets.
  [[nodiscard]] std::vector<RouteEnd> upstream(TilePort master) { return follow(master, all_packet_ids, true).ends; }
  /// The way of one packet from a slave port. Words without a `packet_id` pass circuits only.
  [[nodiscard]] SwitchPath path_of(TilePort slave, std::optional<unsigned> packet_id) {
    return follow(slave, packet_id ? 1U << *packet_id : all_packet_ids, packet_id.has_value());
  }
  /// Every end of every enabled port by which words enter the switches, in order of tiles.
  [[nodiscard]] std::vector<SwitchFlow> flows();

  /// Whether the port exists and no configuration mentions it, not even half a connection.
  [[nodiscard]] bool is_unused(TilePort port);
  /// Bit n: a packet route of this switch uses arbiter n.
  [[nodiscard]] std::uint8_t arbiters_in_use(Tile tile);

 private:
  [[nodiscard]] const SwitchRegisters& switch_at(Tile tile) const;
  [[nodiscard]] std::uint32_t configuration(Tile tile, PortRole role, unsigned index);
  [[nodiscard]] PacketIds ids_between(Tile tile, unsigned slave, std::uint32_t entry, std::uint32_t exit);
  [[nodiscard]] SwitchPath follow(TilePort first, PacketIds ids, bool as_packets);

  std::function<std::uint32_t(Tile, Offset)> read_;
  Geometry geometry_;
  std::function<bool(Tile)> is_readable_;
};

}  // namespace aieutil
