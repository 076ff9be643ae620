#include "arch/dma.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace aieutil {
namespace {

// By `TileKind`.
constexpr std::array<DmaRegisters, 3> aie_dmas{{
    {.channels = 2,
     .descriptors = 16,
     .descriptor_words = 7,
     .descriptor_stride = 0x20,
     .descriptor_base = 0x1D000,
     .control_base = 0x1DE00,
     .channel_enable = bit(0),
     .queue_descriptor = bits(0, 4),
     .s2mm_status_base = 0x1DF00,
     .mm2s_status_base = 0x1DF10,
     .packed_status = true,
     .locks = 16,
     .lock_base = 0x1EF00},
    {},
    {.channels = 2,
     .descriptors = 16,
     .descriptor_words = 5,
     .descriptor_stride = 0x14,
     .descriptor_base = 0x1D000,
     .control_base = 0x1D140,
     .channel_enable = bit(0),
     .queue_descriptor = bits(0, 4),
     .s2mm_status_base = 0x1D160,
     .mm2s_status_base = 0x1D164,
     .packed_status = true,
     .locks = 16,
     .lock_base = 0x14F00},
}};
constexpr std::array<DmaRegisters, 3> later_dmas{{
    {.channels = 2,
     .descriptors = 16,
     .descriptor_words = 6,
     .descriptor_stride = 0x20,
     .descriptor_base = 0x1D000,
     .control_base = 0x1DE00,
     .queue_descriptor = bits(0, 4),
     .s2mm_status_base = 0x1DF00,
     .mm2s_status_base = 0x1DF10,
     .write_count_base = 0x1DF18,
     .locks = 16,
     .lock_base = 0x1F000,
     .lock_selectors = 8,
     .lock_selection_base = 0x1F100},
    {.channels = 6,
     .descriptors = 48,
     .descriptor_words = 8,
     .descriptor_stride = 0x20,
     .descriptor_base = 0xA0000,
     .control_base = 0xA0600,
     .queue_descriptor = bits(0, 6),
     .s2mm_status_base = 0xA0660,
     .mm2s_status_base = 0xA0680,
     .write_count_base = 0xA06B0,
     .locks = 64,
     .lock_base = 0xC0000,
     .lock_selectors = 8,
     .lock_selection_base = 0xC0400},
    {.channels = 2,
     .descriptors = 16,
     .descriptor_words = 8,
     .descriptor_stride = 0x20,
     .descriptor_base = 0x1D000,
     .control_base = 0x1D200,
     .queue_descriptor = bits(0, 4),
     .s2mm_status_base = 0x1D220,
     .mm2s_status_base = 0x1D228,
     .write_count_base = 0x1D230,
     .locks = 16,
     .lock_base = 0x14000,
     .lock_selectors = 6,
     .lock_selection_base = 0x14100},
}};
/// Of an interface tile's two NoC modules, AMD's driver programs only the first.
constexpr std::array<DmaRegisters, 3> aie2ps_dmas{{
    later_dmas[0],
    later_dmas[1],
    {.channels = 2,
     .descriptors = 16,
     .descriptor_words = 8,
     .descriptor_stride = 0x30,
     .descriptor_base = 0x9000,
     .control_base = 0x9300,
     .queue_descriptor = bits(0, 4),
     .s2mm_status_base = 0x9320,
     .mm2s_status_base = 0x9328,
     .write_count_base = 0x9330,
     .locks = 16,
     .lock_base = 0,
     .lock_selectors = 6,
     .lock_selection_base = 0x100,
     .has_address_extension = true,
     .multiplexer_base = 0x2104,
     .first_s2mm_port = 1},
}};

}  // namespace

std::string to_string(DmaChannel channel) {
  return fmt::format("{} {}", to_upper(name_of(channel.direction)), channel.number);
}

std::string port_label(SwitchPort port) {
  if (port.kind != PortKind::dma) return to_string(port);
  return to_string(DmaChannel{port.role == PortRole::master ? DmaDirection::s2mm : DmaDirection::mm2s, port.number});
}

SwitchPort port_of(Generation generation, TileKind kind, DmaChannel channel) {
  if (kind != TileKind::interface) return dma_port(channel);
  if (channel.direction == DmaDirection::mm2s) return slave_port(PortKind::south, 3U + 4U * channel.number);
  return master_port(PortKind::south,
                     channel.number == 0 ? dma_of(generation, kind).first_s2mm_port : 2U + channel.number);
}

std::optional<DmaChannel> channel_behind(Generation generation, TileKind kind, SwitchPort port) {
  DmaChannel channel{.direction = port.role == PortRole::master ? DmaDirection::s2mm : DmaDirection::mm2s};
  for (; channel.number < dma_of(generation, kind).channels; ++channel.number) {
    if (port_of(generation, kind, channel) == port) return channel;
  }
  return std::nullopt;
}

RegisterField interface_multiplexer(Generation generation, DmaChannel channel) {
  const std::uint32_t base = dma_of(generation, TileKind::interface).multiplexer_base;
  if (channel.direction == DmaDirection::mm2s) return {Offset{base}, bits(10U + 4U * channel.number, 2)};
  return {Offset{base + 4}, bits(2U * port_of(generation, TileKind::interface, channel).number, 2)};
}

ChannelStatusFields DmaRegisters::status(DmaChannel channel) const {
  const std::uint32_t base = channel.direction == DmaDirection::s2mm ? s2mm_status_base : mm2s_status_base;
  const unsigned number = channel.number;
  if (packed_status) {
    return {.offset = Offset{base},
            .state = bits(2 * number, 2),
            .stalled_on_lock = bit(4 + number),
            .queue_size = bits(6 + 3 * number, 3),
            .queue_overflow = bit(28 + number),
            .current_descriptor = bits(16 + 4 * number, 4)};
  }
  return {.offset = Offset{base + 4 * number},
          .state = bits(0, 2),
          .running = bit(19),
          .stalled_on_lock = bit(2),
          .stalled_on_stream = bit(4),
          .queue_size = bits(20, 3),
          .queue_overflow = bit(18),
          .current_descriptor = bits(24, queue_descriptor.width)};
}

const DmaRegisters& dma_of(Generation generation, TileKind kind) {
  return by_generation(generation, aie_dmas, later_dmas, later_dmas, aie2ps_dmas).at(static_cast<std::size_t>(kind));
}

}  // namespace aieutil
