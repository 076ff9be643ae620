#include "support/design_builder.hpp"

#include "arch/module_registers.hpp"
#include "array/register_image.hpp"

namespace aieutil::testing {

DesignBuilder::DesignBuilder(std::string_view board) : geometry_(find_board(board)->geometry) {}

void DesignBuilder::add(compiled::Operation operation) {
  sequence_.instructions.push_back(
      {.index = static_cast<std::uint32_t>(sequence_.instructions.size()), .operation = std::move(operation)});
}

void DesignBuilder::write(Tile tile, Offset offset, std::vector<std::uint32_t> words, std::uint32_t mask) {
  add(compiled::RegisterWrite{.tile = tile, .offset = offset, .words = std::move(words), .mask = mask});
}

void DesignBuilder::connect(Tile tile, SwitchPort slave, SwitchPort master) {
  const SwitchRegisters& ports = switch_of(geometry_.generation, geometry_.kind_of(tile));
  const std::uint32_t enable = SwitchRegisters::enable.mask();
  const unsigned source = ports.index_of(slave).value();
  write(tile, ports.configuration(PortRole::master, ports.index_of(master).value()), {enable | source});
  write(tile, ports.configuration(PortRole::slave, source), {enable});
}

void DesignBuilder::connect_packets(Tile tile, SwitchPort slave, SwitchPort master, unsigned id, unsigned mask) {
  using Ports = SwitchRegisters;
  const Ports& ports = switch_of(geometry_.generation, geometry_.kind_of(tile));
  const std::uint32_t enable = Ports::enable.mask() | Ports::packet_mode.mask();
  const unsigned source = ports.index_of(slave).value();
  const unsigned exit = ports.index_of(master).value();
  const unsigned arbiter = exit % 6;
  write(tile, ports.configuration(PortRole::master, exit), {enable | Ports::master_selects.put(1) | arbiter});
  write(tile, ports.configuration(PortRole::slave, source), {enable});
  write(tile, ports.slot(source, 0),
        {Ports::slot_id.put(id) | Ports::slot_mask.put(mask) | Ports::slot_enable.mask() | arbiter});
}

void DesignBuilder::route(Tile from, unsigned from_channel, Tile to, unsigned to_channel, unsigned lane) {
  const auto port_for = [&](Tile tile, DmaDirection direction, unsigned number) {
    const DmaChannel channel{.direction = direction, .number = static_cast<std::uint8_t>(number)};
    if (tile.row.value == 0) {
      const RegisterField place = interface_multiplexer(geometry_.generation, channel);
      write(tile, place.offset, {place.field.put(multiplexer_to_dma)}, place.field.mask());
    }
    return port_of(geometry_.kind_of(tile), channel);
  };
  const bool goes_up = to.row > from.row;
  SwitchPort entry = port_for(from, DmaDirection::mm2s, from_channel);
  for (Tile at = from; at != to; at = tile_at(at.column.value, goes_up ? at.row.value + 1U : at.row.value - 1U)) {
    connect(at, entry, master_port(goes_up ? PortKind::north : PortKind::south, lane));
    entry = slave_port(goes_up ? PortKind::south : PortKind::north, lane);
  }
  connect(to, entry, port_for(to, DmaDirection::s2mm, to_channel));
}

void DesignBuilder::set_lock(Tile tile, unsigned lock, unsigned value) {
  write(tile, dma_of(geometry_.generation, geometry_.kind_of(tile)).lock_value(lock).offset, {value});
}

void DesignBuilder::set_descriptor(Tile tile, unsigned id, const Descriptor& descriptor) {
  const DmaRegisters& dma = dma_of(geometry_.generation, geometry_.kind_of(tile));
  const DescriptorWords words = encode_descriptor(geometry_.generation, geometry_.kind_of(tile), descriptor);
  write(tile, dma.descriptor(id, 0), {words.begin(), words.begin() + dma.descriptor_words});
}

void DesignBuilder::start(Tile tile, DmaChannel channel, unsigned descriptor, unsigned repeat, bool token) {
  write(tile, dma_of(geometry_.generation, geometry_.kind_of(tile)).start_queue(channel),
        {descriptor | DmaRegisters::queue_repeat.put(repeat) | DmaRegisters::queue_issue_token.put(token ? 1 : 0)});
}

void DesignBuilder::ring(Tile tile, DmaChannel channel, unsigned first, unsigned count, std::uint32_t address,
                         std::uint32_t bytes, unsigned free_lock) {
  const bool in_memory_tile = geometry_.kind_of(tile) == TileKind::memory;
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

void DesignBuilder::set_program(Tile tile, std::vector<std::uint32_t> words) {
  write(tile, program_memory, std::move(words));
  write(tile, core_registers_of(geometry_.generation).control, {1}, CoreRegisters::enabled.mask());
}

void DesignBuilder::host_transfer(unsigned column, DmaChannel channel, unsigned descriptor, unsigned argument,
                                  std::uint32_t bytes, bool token, unsigned repeat) {
  const Tile tile = tile_at(column, 0);
  set_descriptor(tile, descriptor, {.words = bytes / 4});
  add(compiled::AddressPatch{.tile = tile,
                             .offset = dma_of(geometry_.generation, TileKind::interface).descriptor(descriptor, 1),
                             .argument = argument});
  start(tile, channel, descriptor, repeat, token);
}

void DesignBuilder::wait(unsigned column, DmaChannel channel) {
  add(compiled::TokenWait{.tile = tile_at(column, 0), .channel = channel});
}

compiled::Configuration DesignBuilder::configuration() const {
  compiled::Configuration configuration;
  for (const compiled::Instruction& instruction : sequence_.instructions) {
    configuration.writes.push_back(std::get<compiled::RegisterWrite>(instruction.operation));
  }
  return configuration;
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
