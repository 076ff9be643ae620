#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "arch/field.hpp"
#include "arch/stream_switch.hpp"

namespace aieutil {

/// A trace packet is a header word and seven payload words.
constexpr unsigned trace_packet_words = 8;
constexpr unsigned trace_packet_bytes = 4 * trace_packet_words;
/// The type of the packets that only serve to push others along. Neither XRT nor mlir-aie uses it.
constexpr std::uint8_t padding_packet_type = 7;

/// The first word of a packet on a packet-switched stream.
struct PacketHeader {
  static constexpr Field id_field = bits(0, 5);
  static constexpr Field type_field = bits(12, 3);
  static constexpr Field row_field = bits(16, 5);
  static constexpr Field column_field = bits(21, 7);
  static constexpr Field parity_field = bit(31);
  static constexpr std::uint32_t reserved_bits = 0x70008FE0;

  Tile source;
  PacketLabel label;

  [[nodiscard]] constexpr std::uint32_t encode() const {
    const std::uint32_t word = id_field.put(label.id) | type_field.put(label.type) | row_field.put(source.row.value) |
                               column_field.put(source.column.value);
    return word | parity_field.put(std::popcount(word) % 2 == 0 ? 1 : 0);
  }

  /// Nothing unless the parity is odd and the reserved bits are 0.
  [[nodiscard]] static constexpr std::optional<PacketHeader> decode(std::uint32_t word) {
    if ((word & reserved_bits) != 0 || std::popcount(word) % 2 == 0) return std::nullopt;
    return PacketHeader{.source = tile_at(column_field.get(word), row_field.get(word)),
                        .label = {.id = static_cast<std::uint8_t>(id_field.get(word)),
                                  .type = static_cast<std::uint8_t>(type_field.get(word))}};
  }
};

}  // namespace aieutil
