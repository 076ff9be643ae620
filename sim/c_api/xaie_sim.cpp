#include "aieutil/xaie_sim.h"

#include "arch/dma.hpp"
#include "sim/simulator/simulator.hpp"
#include "sim/workload/bundled.hpp"

using namespace aieutil;

/// Stands between the driver's flat addresses and the simulator, as AMD's Linux back end does for the kernel.
struct aieutil_sim {
  explicit aieutil_sim(const char* workload)
      : simulator(sim::Simulator::load(sim::open_workload(workload))), geometry(*simulator->info().geometry) {}

  /// A buffer's address is its place in `buffers`, counted from 1, above this many bits of offset.
  static constexpr unsigned offset_bits = 32;

  [[nodiscard]] std::pair<BufferId, std::uint64_t> buffer_at(u64 address) const {
    const u64 number = address >> offset_bits;
    if (number == 0 || number > buffers.size()) throw Error("{:#x} is no address from aieutil_sim_allocate", address);
    return {buffers[number - 1], address - (number << offset_bits)};
  }

  [[nodiscard]] std::pair<Tile, Offset> register_at(u64 address) const {
    const auto [column, row, offset] = geometry.split_address(address);
    if (column >= geometry.columns || row >= geometry.rows) throw Error("the array has no tile at {:#x}", address);
    return {tile_at(static_cast<unsigned>(column), row), offset};
  }

  /// Linux takes an interface descriptor only whole, with its buffer. So its words are held until the last.
  void write(u64 address, u32 value) {
    const auto [tile, offset] = register_at(address);
    const DmaRegisters& dma = dma_of(geometry.generation, TileKind::interface);
    const unsigned index = (offset.value - dma.descriptor_base) / dma.descriptor_stride;
    if (tile.row.value != 0 || index >= dma.descriptors) return simulator->write(tile, offset, value);
    const unsigned word = (offset.value - dma.descriptor(index, 0).value) / 4;
    held_words.at(word) = value;
    if (word + 1 != dma.descriptor_words) return;
    Descriptor descriptor = decode_descriptor(geometry.generation, TileKind::interface, held_words);
    const auto [buffer, start] = buffer_at(descriptor.byte_address);
    descriptor.byte_address = start;
    simulator->write_descriptor(tile, static_cast<std::uint8_t>(index), descriptor, buffer);
  }

  std::unique_ptr<sim::Simulator> simulator;
  Geometry geometry;
  std::vector<BufferId> buffers;
  DescriptorWords held_words{};
};

namespace {

thread_local std::string last_error;

template <typename Call>
int status_of(Call call) noexcept {
  try {
    call();
    return 0;
  } catch (const std::exception& error) {
    last_error = error.what();
    return 1;
  }
}

template <typename Call>
int with_simulator(void* context, Call call) noexcept {
  return status_of([&] {
    if (context == nullptr) throw Error("no simulator was given");
    call(*static_cast<aieutil_sim*>(context));
  });
}

template <typename Call>
int with_register(void* context, u64 address, Call call) noexcept {
  return with_simulator(context, [&](aieutil_sim& sim) {
    const DeviceStep step(*sim.simulator);
    const std::pair<Tile, Offset> place = sim.register_at(address);
    call(sim, place.first, place.second);
  });
}

int read_register(void* context, u64 address, u32* value) {
  return with_register(context, address,
                       [&](aieutil_sim& sim, Tile tile, Offset offset) { *value = sim.simulator->read(tile, offset); });
}

int write_register(void* context, u64 address, u32 value) {
  return with_register(context, address, [&](aieutil_sim& sim, Tile, Offset) { sim.write(address, value); });
}

int write_masked(void* context, u64 address, u32 mask, u32 value) {
  return with_register(context, address, [&](aieutil_sim& sim, Tile tile, Offset offset) {
    sim.simulator->mask_write(tile, offset, mask, value);
  });
}

}  // namespace

aieutil_sim* aieutil_sim_load(const char* workload) {
  aieutil_sim* loaded = nullptr;
  status_of([&] { loaded = new aieutil_sim(workload == nullptr ? "" : workload); });
  return loaded;
}

void aieutil_sim_close(aieutil_sim* sim) { delete sim; }

aieutil_register_io aieutil_sim_registers(aieutil_sim* sim) {
  return {sim, read_register, write_register, write_masked};
}

int aieutil_sim_allocate(aieutil_sim* sim, u32 bytes, u64* address) {
  return with_simulator(sim, [&](aieutil_sim& self) {
    self.buffers.push_back(self.simulator->create_buffer(bytes));
    *address = u64{self.buffers.size()} << aieutil_sim::offset_bits;
  });
}

int aieutil_sim_read(aieutil_sim* sim, u64 address, void* destination, u32 bytes) {
  return with_simulator(sim, [&](aieutil_sim& self) {
    const std::pair<BufferId, std::uint64_t> place = self.buffer_at(address);
    const std::size_t read =
        self.simulator->open_buffer(place.first)->read_at(place.second, {static_cast<char*>(destination), bytes});
    if (read != bytes) throw Error("the buffer ends {} bytes after {:#x}", read, address);
  });
}

int aieutil_sim_run(aieutil_sim* sim) {
  return with_simulator(sim, [](aieutil_sim& self) {
    if (self.simulator->run().state != sim::RunState::finished) throw Error("the graph deadlocked");
  });
}

int aieutil_sim_wait(aieutil_sim* sim, u64 cycles) {
  return with_simulator(sim, [&](aieutil_sim& self) { self.simulator->run_exactly(Cycles{cycles}); });
}

const char* aieutil_sim_error() { return last_error.c_str(); }
