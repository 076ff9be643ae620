#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "arch/field.hpp"
#include "arch/geometry.hpp"

namespace aieutil {

/// In the order of AMD's `StrmSwPortType`, which is also the order of a switch's port indices.
enum class PortKind : std::uint8_t { core, dma, control, fifo, south, west, north, east, trace };
constexpr auto enum_names(PortKind /*tag*/) {
  return std::to_array<std::string_view>({"CORE", "DMA", "CTRL", "FIFO", "SOUTH", "WEST", "NORTH", "EAST", "TRACE"});
}

/// Words enter a switch by a slave port and leave by a master port.
enum class PortRole : std::uint8_t { slave, master };
constexpr auto enum_names(PortRole /*tag*/) { return std::to_array<std::string_view>({"slave", "master"}); }

struct SwitchPort {
  PortRole role = PortRole::slave;
  PortKind kind = PortKind::core;
  std::uint8_t number = 0;

  friend constexpr auto operator<=>(const SwitchPort&, const SwitchPort&) = default;
  static void fields(auto& self, auto& field) {
    field("role", self.role);
    field("kind", self.kind);
    field("number", self.number);
  }
};

[[nodiscard]] constexpr SwitchPort slave_port(PortKind kind, unsigned number) {
  return {.role = PortRole::slave, .kind = kind, .number = static_cast<std::uint8_t>(number)};
}
[[nodiscard]] constexpr SwitchPort master_port(PortKind kind, unsigned number) {
  return {.role = PortRole::master, .kind = kind, .number = static_cast<std::uint8_t>(number)};
}
/// Where a module's trace unit enters its tile's switch.
[[nodiscard]] constexpr SwitchPort trace_port_of(Module module) {
  return slave_port(PortKind::trace, module == Module::memory ? 1 : 0);
}
/// "slave SOUTH 3".
[[nodiscard]] std::string to_string(SwitchPort port);

/// What lies south of an interface tile's port: programmable logic, or the tile's DMA and with it the host's memory.
enum class PortType : std::uint8_t { plio, gmio };
constexpr auto enum_names(PortType /*tag*/) { return std::to_array<std::string_view>({"plio", "gmio"}); }

struct TilePort {
  Tile tile;
  SwitchPort port;

  friend constexpr auto operator<=>(const TilePort&, const TilePort&) = default;
  static void fields(auto& self, auto& field) {
    Tile::fields(self.tile, field);
    field("port", self.port);
  }
};

/// The two fields of a packet's header that its sender chooses.
struct PacketLabel {
  std::uint8_t id = 0;
  std::uint8_t type = 0;

  friend constexpr bool operator==(const PacketLabel&, const PacketLabel&) = default;
};

/// The stream switch of one kind of tile.
struct SwitchRegisters {
  using PortCounts = std::array<std::uint8_t, 9>;  // By `PortKind`.
  static constexpr unsigned slots_per_slave = 4;

  // In the configuration register of either role.
  static constexpr Field enable = bit(31);
  static constexpr Field packet_mode = bit(30);
  // In a master's: a circuit's slave index, or a packet master's arbiter and the set of selects that it takes.
  static constexpr Field circuit_source = bits(0, 7);
  static constexpr Field master_arbiter = bits(0, 3);
  static constexpr Field master_selects = bits(3, 4);
  static constexpr Field drop_header = bit(7);
  // In a slave's slot, which matches a packet when (packet id & mask) == (id & mask).
  static constexpr Field slot_arbiter = bits(0, 3);
  static constexpr Field slot_select = bits(4, 2);
  static constexpr Field slot_enable = bit(8);
  static constexpr Field slot_mask = bits(16, 5);
  static constexpr Field slot_id = bits(24, 5);

  std::uint32_t base = 0;
  PortCounts slaves{};
  PortCounts masters{};

  [[nodiscard]] constexpr unsigned count(PortRole role, PortKind kind) const {
    return (role == PortRole::slave ? slaves : masters).at(static_cast<std::size_t>(kind));
  }
  /// Of all kinds together.
  [[nodiscard]] unsigned count(PortRole role) const;
  /// The number that registers know the port by. Nothing if the tile lacks it.
  [[nodiscard]] std::optional<std::uint8_t> index_of(SwitchPort port) const;
  [[nodiscard]] std::optional<SwitchPort> port_at(PortRole role, unsigned index) const;

  [[nodiscard]] constexpr Offset configuration(PortRole role, unsigned index) const {
    return Offset{base + (role == PortRole::slave ? 0x100U : 0U) + 4 * index};
  }
  [[nodiscard]] constexpr Offset slot(unsigned slave_index, unsigned slot_number) const {
    return Offset{base + 0x200 + 0x10 * slave_index + 4 * slot_number};
  }
  /// The port index that event selector 0 to 7 watches, and whether that is a master.
  [[nodiscard]] constexpr RegisterField selected_index(unsigned selector) const {
    return {Offset{base + 0xF00 + 4 * (selector / 4)}, bits(8 * (selector % 4), 5)};
  }
  [[nodiscard]] constexpr RegisterField selected_is_master(unsigned selector) const {
    return {selected_index(selector).offset, bit(8 * (selector % 4) + 5)};
  }
};

[[nodiscard]] const SwitchRegisters& switch_of(Generation generation, TileKind kind);

/// Whether the switch has a path from one port to the other. It does not check that the ports exist.
[[nodiscard]] bool may_connect(Generation generation, TileKind kind, SwitchPort slave, SwitchPort master);

/// The neighbouring tile's port at the other end of a south, west, north or east port's wire, if there is one.
[[nodiscard]] std::optional<TilePort> far_end(const Geometry& geometry, TilePort near);

}  // namespace aieutil
