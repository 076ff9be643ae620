#include <bit>

#include "driver/driver.hpp"

namespace aieutil {
namespace {

constexpr std::string_view no_such_channel = "the DMA has no such channel";
constexpr std::string_view no_such_descriptor = "the DMA has no such descriptor";

}  // namespace

const DmaRegisters& Driver::dma(Tile tile) const {
  const TileKind kind = kind_of(tile);
  require(kind != TileKind::interface || geometry_.has_interface_dma(tile.column), "this interface tile has no DMA",
          Refusal::invalid_tile);
  return dma_of(geometry_.generation, kind);
}

void Driver::connect_interface_dma(Tile tile, DmaChannel channel) {
  require(channel.number < 2, "only two ports in each direction lead to the DMA", Refusal::stream_port);
  require(kind_of(tile) == TileKind::interface && geometry_.has_interface_dma(tile.column),
          "this is no interface tile with a DMA", Refusal::invalid_tile);
  registers_.write_field(tile, interface_multiplexer(geometry_.generation, channel), multiplexer_to_dma);
}

void Driver::check_descriptor(Tile tile, const Descriptor& descriptor) const {
  const DmaRegisters& engine = dma(tile);
  const Traits& traits = geometry_.traits();
  const unsigned alignment = kind_of(tile) == TileKind::interface ? traits.transfer_alignment.value : 4;
  constexpr std::uint64_t address_limit = std::uint64_t{1} << 48;
  require(descriptor.byte_address % alignment == 0 &&
              descriptor.byte_address <= address_limit - 4 * std::uint64_t{descriptor.words},
          "the transfer is misaligned or passes the end of the address space", Refusal::invalid_address);

  const unsigned beats = descriptor.bus.burst_beats;
  require(std::has_single_bit(beats) && beats >= 4 && beats <= traits.longest_burst, "the DMA has no such burst length",
          Refusal::invalid_burst);

  // The lock and the next descriptor may be one past the last here, as in AMD's driver.
  const LockStep acquire = descriptor.acquire.value_or(LockStep{});
  const LockStep release = descriptor.release.value_or(acquire);
  const unsigned reachable_locks = kind_of(tile) == TileKind::memory ? 3U * engine.locks : engine.locks;
  const int most = traits.has_counting_locks ? 63 : 1;
  require(acquire.lock <= reachable_locks && acquire.value <= most && release.value <= most &&
              (traits.has_counting_locks || !descriptor.acquire || acquire.lock == release.lock),
          "the descriptor cannot use these locks or values", Refusal::invalid_lock);
  require(descriptor.next.value_or(0) <= engine.descriptors, no_such_descriptor, Refusal::invalid_descriptor);
}

void Driver::write_descriptor(Tile tile, unsigned index, const Descriptor& descriptor) {
  const DmaRegisters& engine = dma(tile);
  check_descriptor(tile, descriptor);
  require(index < engine.descriptors && descriptor.next.value_or(0) < engine.descriptors, no_such_descriptor,
          Refusal::invalid_descriptor);
  require(descriptor.words <= most_descriptor_words(geometry_.generation, kind_of(tile)),
          "the transfer is too long for one descriptor");
  const DescriptorWords words = encode_descriptor(geometry_.generation, kind_of(tile), descriptor);
  for (unsigned word = 0; word < engine.descriptor_words; ++word) {
    registers_.write(tile, engine.descriptor(index, word), words.at(word));
  }
  if (engine.has_address_extension) registers_.write(tile, engine.descriptor(index, engine.descriptor_words), 0);
}

Descriptor Driver::read_descriptor(Tile tile, unsigned index) {
  const DmaRegisters& engine = dma(tile);
  require(index < engine.descriptors, no_such_descriptor, Refusal::invalid_descriptor);
  DescriptorWords words{};
  for (unsigned word = 0; word < engine.descriptor_words; ++word) {
    words.at(word) = registers_.read(tile, engine.descriptor(index, word));
  }
  return decode_descriptor(geometry_.generation, kind_of(tile), words);
}

void Driver::check_task(Tile tile, DmaChannel channel, DmaTask task) const {
  const DmaRegisters& engine = dma(tile);
  require(channel.direction <= DmaDirection::mm2s, "a channel is S2MM or MM2S");
  // AMD's driver lets one channel too many through. That one is refused last, so that a call with a second fault
  // gets the code that it gets there.
  require(channel.number <= engine.channels, no_such_channel, Refusal::invalid_channel);
  require(task.runs >= 1 && task.runs <= 256, "a task runs 1 to 256 times");
  require(task.descriptor < engine.descriptors, no_such_descriptor, Refusal::invalid_descriptor);
  require(channel.number < engine.channels, no_such_channel, Refusal::invalid_channel);
}

void Driver::queue_descriptor(Tile tile, DmaChannel channel, unsigned index) {
  check_task(tile, channel, {.descriptor = static_cast<std::uint8_t>(index > UINT8_MAX ? UINT8_MAX : index)});
  registers_.write(tile, dma(tile).start_queue(channel), index);
}

void Driver::queue_task(Tile tile, DmaChannel channel, DmaTask task) {
  const DmaRegisters& engine = dma(tile);
  require(geometry_.traits().has_dma_tasks, "the first generation has no tasks", Refusal::not_supported);
  check_task(tile, channel, task);
  registers_.write(tile, engine.start_queue(channel),
                   engine.queue_descriptor.put(task.descriptor) | DmaRegisters::queue_repeat.put(task.runs - 1) |
                       DmaRegisters::queue_issue_token.put(task.issue_token));
}

void Driver::enable_channel(Tile tile, DmaChannel channel) {
  check_task(tile, channel, {});
  const DmaRegisters& engine = dma(tile);
  if (engine.channel_enable.width != 0)
    registers_.write_field(tile, {engine.control(channel), engine.channel_enable}, 1);
}

}  // namespace aieutil
