#include "array/builder.hpp"

#include "arch/module_registers.hpp"
#include "array/register_image.hpp"

namespace aieutil::compiled {

void Builder::add(Operation operation) {
  const auto count = static_cast<std::uint32_t>(sequence_.instructions.size());
  sequence_.instructions.push_back({.index = index_.value_or(count), .operation = std::move(operation)});
}

void Builder::write(Tile tile, Offset offset, std::vector<std::uint32_t> words, std::uint32_t mask) {
  add(RegisterWrite{.tile = tile, .offset = offset, .words = std::move(words), .mask = mask});
}

void Builder::connect(Tile tile, SwitchPort slave, SwitchPort master) {
  const SwitchRegisters& ports = switch_of(geometry_.generation, geometry_.kind_of(tile));
  const std::uint32_t enable = SwitchRegisters::enable.mask();
  const unsigned source = ports.index_of(slave).value();
  write(tile, ports.configuration(PortRole::master, ports.index_of(master).value()), {enable | source});
  write(tile, ports.configuration(PortRole::slave, source), {enable});
}

void Builder::connect_packets(Tile tile, SwitchPort slave, SwitchPort master, unsigned id, unsigned mask) {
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

SwitchPort Builder::port_for(Tile tile, DmaChannel channel) {
  if (geometry_.kind_of(tile) == TileKind::interface) {
    const RegisterField place = interface_multiplexer(geometry_.generation, channel);
    write(tile, place.offset, {place.field.put(multiplexer_to_dma)}, place.field.mask());
  }
  return port_of(geometry_.generation, geometry_.kind_of(tile), channel);
}

void Builder::set_lock(Tile tile, unsigned lock, unsigned value) {
  write(tile, dma_of(geometry_.generation, geometry_.kind_of(tile)).lock_value(lock).offset, {value});
}

void Builder::set_descriptor(Tile tile, unsigned id, const Descriptor& descriptor) {
  const DmaRegisters& dma = dma_of(geometry_.generation, geometry_.kind_of(tile));
  const DescriptorWords words = encode_descriptor(geometry_.generation, geometry_.kind_of(tile), descriptor);
  write(tile, dma.descriptor(id, 0), {words.begin(), words.begin() + dma.descriptor_words});
}

void Builder::patch(Tile tile, unsigned descriptor, unsigned argument) {
  const Offset address = dma_of(geometry_.generation, TileKind::interface).descriptor(descriptor, 1);
  add(AddressPatch{.tile = tile, .offset = address, .argument = argument});
}

void Builder::start(Tile tile, DmaChannel channel, unsigned descriptor, unsigned repeat, bool token) {
  write(tile, dma_of(geometry_.generation, geometry_.kind_of(tile)).start_queue(channel),
        {descriptor | DmaRegisters::queue_repeat.put(repeat) | DmaRegisters::queue_issue_token.put(token ? 1 : 0)});
}

void Builder::set_program(Tile tile, std::vector<std::uint32_t> words) {
  write(tile, program_memory, std::move(words));
  write(tile, core_registers_of(geometry_.generation).control, {1}, CoreRegisters::enabled.mask());
}

Configuration Builder::configuration() const {
  Configuration configuration;
  for (const Instruction& instruction : sequence_.instructions) {
    configuration.writes.push_back(std::get<RegisterWrite>(instruction.operation));
  }
  return configuration;
}

}  // namespace aieutil::compiled
