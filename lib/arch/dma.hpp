#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "arch/field.hpp"
#include "arch/stream_switch.hpp"

namespace aieutil {

/// S2MM writes a stream into memory; MM2S reads memory into a stream.
enum class DmaDirection : std::uint8_t { s2mm, mm2s };
constexpr auto enum_names(DmaDirection /*tag*/) { return std::to_array<std::string_view>({"s2mm", "mm2s"}); }
inline constexpr std::array dma_directions{DmaDirection::s2mm, DmaDirection::mm2s};

struct DmaChannel {
  DmaDirection direction = DmaDirection::s2mm;
  std::uint8_t number = 0;

  friend constexpr auto operator<=>(const DmaChannel&, const DmaChannel&) = default;
  static void fields(auto& self, auto& field) {
    field("direction", self.direction);
    field("number", self.number);
  }
};

/// A DMA channel of a certain tile.
struct TileChannel {
  Tile tile;
  DmaChannel channel;

  friend auto operator<=>(const TileChannel&, const TileChannel&) = default;
};

/// "S2MM 0".
[[nodiscard]] std::string to_string(DmaChannel channel);

/// The switch port of a channel of a core tile or a memory tile.
[[nodiscard]] constexpr SwitchPort dma_port(DmaChannel channel) {
  return (channel.direction == DmaDirection::s2mm ? master_port : slave_port)(PortKind::dma, channel.number);
}
/// "S2MM 0" for such a port, otherwise "slave SOUTH 3".
[[nodiscard]] std::string port_label(SwitchPort port);
/// The port of a channel of any tile. An interface tile's channels sit behind SOUTH ports.
[[nodiscard]] SwitchPort port_of(Generation generation, TileKind kind, DmaChannel channel);
[[nodiscard]] std::optional<DmaChannel> channel_behind(Generation generation, TileKind kind, SwitchPort port);

/// The multiplexer field that gives an interface channel's SOUTH port to the PL (0), the DMA (1) or the NoC (2).
[[nodiscard]] RegisterField interface_multiplexer(Generation generation, DmaChannel channel);
constexpr std::uint32_t multiplexer_to_dma = 1;

/// Where a channel reports its state. The first generation packs both channels of a direction into one register.
struct ChannelStatusFields {
  Offset offset;
  /// 0 idle, 1 starting, 2 running.
  Field state;
  Field running;
  Field stalled_on_lock;
  /// Starved (S2MM) or held back (MM2S). The first generation does not tell.
  Field stalled_on_stream;
  Field queue_size;
  Field queue_overflow;
  Field current_descriptor;
};

/// The DMA and the locks of one kind of tile.
struct DmaRegisters {
  static constexpr Field queue_repeat = bits(16, 8);
  static constexpr Field queue_issue_token = bit(31);
  // In `lock_selection`.
  static constexpr Field selected_lock_value = bits(0, 6);
  static constexpr Field selected_lock = bits(16, 6);

  std::uint8_t channels = 0;  // In each direction.
  std::uint8_t descriptors = 0;
  std::uint8_t descriptor_words = 0;
  std::uint8_t descriptor_stride = 0;
  std::uint32_t descriptor_base = 0;
  std::uint32_t control_base = 0;
  /// Only the first generation has an enable bit; later channels start when a task is queued.
  Field channel_enable;
  Field queue_descriptor;
  std::uint32_t s2mm_status_base = 0;
  std::uint32_t mm2s_status_base = 0;
  bool packed_status = false;
  /// 0 where the register does not exist.
  std::uint32_t write_count_base = 0;
  std::uint8_t locks = 0;
  /// First generation: the one register that holds every lock, two bits each.
  std::uint32_t lock_base = 0;
  std::uint8_t lock_selectors = 0;
  std::uint32_t lock_selection_base = 0;
  /// A word follows each descriptor's others, with the address bits above 48.
  bool has_address_extension = false;
  // Interface tiles only.
  std::uint32_t multiplexer_base = 0x1F000;
  /// The SOUTH port of S2MM 0. That of S2MM 1 is 3, and those of MM2S are 3 and 7.
  std::uint8_t first_s2mm_port = 2;

  [[nodiscard]] constexpr Offset descriptor(unsigned index, unsigned word) const {
    return Offset{descriptor_base + descriptor_stride * index + 4 * word};
  }
  [[nodiscard]] constexpr Offset control(DmaChannel channel) const {
    return Offset{control_base + 8U * (channel.number + (channel.direction == DmaDirection::mm2s ? channels : 0U))};
  }
  [[nodiscard]] constexpr Offset start_queue(DmaChannel channel) const { return Offset{control(channel).value + 4}; }
  [[nodiscard]] ChannelStatusFields status(DmaChannel channel) const;
  /// Words of the current S2MM transfer. It has 18 bits at most, so it wraps at 1 MiB.
  [[nodiscard]] constexpr Offset write_count(unsigned channel) const { return Offset{write_count_base + 4 * channel}; }
  /// Safe to read, unlike the lock request addresses. A count; on the first generation bit 0 is "held" and bit 1
  /// the value.
  [[nodiscard]] constexpr RegisterField lock_value(unsigned lock) const {
    if (lock_selectors == 0) return {Offset{lock_base}, bits(2 * lock, 2)};
    return {Offset{lock_base + 0x10 * lock}, bits(0, 6)};
  }
  /// Which lock raises the events of a selector.
  [[nodiscard]] constexpr Offset lock_selection(unsigned selector) const {
    return Offset{lock_selection_base + 4 * selector};
  }
};

[[nodiscard]] const DmaRegisters& dma_of(Generation generation, TileKind kind);

/// Memory tiles only: the channel whose events appear as SEL0 or SEL1.
[[nodiscard]] constexpr RegisterField dma_event_selection(DmaDirection direction, unsigned selector) {
  return {Offset{0xA06A0}, bits((direction == DmaDirection::mm2s ? 16 : 0) + 8 * selector, 3)};
}

/// A memory tile's descriptors count addresses and locks from its west neighbour's; its own begin here.
constexpr std::uint32_t memory_tile_own_address = 0x80000;
constexpr std::uint8_t memory_tile_own_lock = 64;

}  // namespace aieutil
