#include "support/design_builder.hpp"

namespace aieutil::testing {

DesignBuilder::DesignBuilder(std::string_view board) : Builder(find_board(board)->geometry) {}

void DesignBuilder::route(Tile from, unsigned from_channel, Tile to, unsigned to_channel, unsigned lane) {
  const bool goes_up = to.row > from.row;
  SwitchPort entry = port_for(from, {DmaDirection::mm2s, static_cast<std::uint8_t>(from_channel)});
  for (Tile at = from; at != to; at = tile_at(at.column.value, goes_up ? at.row.value + 1U : at.row.value - 1U)) {
    connect(at, entry, master_port(goes_up ? PortKind::north : PortKind::south, lane));
    entry = slave_port(goes_up ? PortKind::south : PortKind::north, lane);
  }
  connect(to, entry, port_for(to, {DmaDirection::s2mm, static_cast<std::uint8_t>(to_channel)}));
}

void DesignBuilder::ring(Tile tile, DmaChannel channel, unsigned first, unsigned count, std::uint32_t address,
                         std::uint32_t bytes, unsigned free_lock) {
  const bool in_memory_tile = geometry().kind_of(tile) == TileKind::memory;
  const auto empty = static_cast<std::uint8_t>(free_lock + (in_memory_tile ? memory_tile_own_lock : 0U));
  const auto full = static_cast<std::uint8_t>(empty + 1);
  const bool fills = channel.direction == DmaDirection::s2mm;
  set_lock(tile, free_lock, count);
  set_lock(tile, free_lock + 1, 0);
  for (unsigned index = 0; index < count; ++index) {
    set_descriptor(tile, first + index,
                   {.byte_address = (in_memory_tile ? memory_tile_own_address : 0) + address + index * bytes,
                    .words = bytes / 4,
                    .acquire = LockStep{.lock = fills ? empty : full, .value = -1},
                    .release = LockStep{.lock = fills ? full : empty, .value = 1},
                    .next = static_cast<std::uint8_t>(first + (index + 1) % count)});
  }
  start(tile, channel, first);
}

void DesignBuilder::host_transfer(unsigned column, DmaChannel channel, unsigned descriptor, unsigned argument,
                                  std::uint32_t bytes, bool token, unsigned repeat) {
  const Tile tile = tile_at(column, 0);
  set_descriptor(tile, descriptor, {.words = bytes / 4});
  patch(tile, descriptor, argument);
  start(tile, channel, descriptor, repeat, token);
}

void DesignBuilder::wait(unsigned column, DmaChannel channel) {
  add(compiled::TokenWait{.tile = tile_at(column, 0), .channel = channel});
}

compiled::CompiledDesign design_of(const DesignBuilder& configuration, const DesignBuilder& run, unsigned columns) {
  const Geometry& geometry = configuration.geometry();
  const Partition narrow{.first = tile_at(geometry.has_interface_dma(ArrayColumn{0}) ? 0 : 1, 0).column,
                         .width = static_cast<std::uint8_t>(columns)};
  return {.geometry = geometry,
          .partition = geometry.platform == Platform::versal ? geometry.whole_array() : narrow,
          .configurations = {configuration.configuration()},
          .sequences = {run.sequence()}};
}

compiled::CompiledDesign one_core_design(std::string_view board, std::vector<std::uint32_t> program) {
  constexpr Tile host = tile_at(0, 0);
  constexpr Tile memory = tile_at(0, 1);
  constexpr Tile core = tile_at(0, 2);
  constexpr DmaChannel receives{.direction = DmaDirection::s2mm};
  constexpr DmaChannel sends{.direction = DmaDirection::mm2s};
  DesignBuilder design(board);
  design.ring(memory, receives, 0, 2, 0, 256, 0);
  design.ring(memory, sends, 2, 2, 0, 256, 0);
  design.ring(core, receives, 0, 2, 0x400, 256, 0);
  design.ring(core, sends, 2, 2, 0x800, 128, 2);
  design.route(host, 0, memory, 0);
  design.route(memory, 0, core, 0);
  design.route(core, 0, host, 0);
  design.connect_packets(host, slave_port(PortKind::control, 0), master_port(PortKind::south, 0), 15);
  design.set_program(core, std::move(program));
  DesignBuilder run(board);
  run.host_transfer(0, sends, 0, 0, 1024);
  run.host_transfer(0, receives, 1, 1, 512, true);
  run.wait(0, receives);
  return design_of(design, run);
}

}  // namespace aieutil::testing
