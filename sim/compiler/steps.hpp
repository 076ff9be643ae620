#pragma once

// The steps of `compile`. Each lays one part of a workload out on the array, and has a file of its own.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/compiler/layout.hpp"

namespace aieutil::sim {

/// What a kernel does with one of its edges in each iteration.
struct Handover {
  Via via = Via::dma;
  std::uint32_t words = 0;
  Rotation buffers;
  LockStep acquire;
  LockStep release;
  /// The side of the memory, or the number of the stream.
  std::uint8_t stall_bit = 0;
  /// The words move only while the kernel reads or writes them: it releases to let them, and acquires to see them done.
  bool is_shallow = false;
  /// Its place in the kernel's `order`, if that has one.
  std::optional<unsigned> turn;

  [[nodiscard]] bool is_output() const { return buffers.written; }
};

enum class EdgeEnd : std::uint8_t { from, to };

/// One end of a dma or stream edge in a kernel's tile, and the switch port that it needs a circuit for.
[[nodiscard]] std::pair<Handover, TilePort> lay_routed_end(Layout& layout, const Edge& edge, EdgeEnd end);

/// Both ends of a shared or cascade edge, the producer's first. Refuses kernels that are not placed for it.
[[nodiscard]] std::pair<Handover, Handover> lay_direct_edge(Layout& layout, const Edge& edge);

/// Where a core finds its own tile's memory.
[[nodiscard]] Side own_memory_side(const Geometry& geometry, Tile core);

/// Where a workload's port meets its interface tile's switch.
struct PortBinding {
  /// A slave for a port into the array.
  TilePort port;
  /// A GMIO's.
  std::optional<DmaChannel> channel;
};

/// Gives each port its stream or channel, and something to send or take. In the order of the workload's ports.
[[nodiscard]] std::vector<PortBinding> lay_ports(Layout& layout);

/// An edge into or out of a buffer in a memory tile, and the channel that it has there.
struct BufferEnd {
  const Edge* edge = nullptr;
  DmaChannel channel;
};

/// Lays a buffer's slots, locks and descriptor chains. A slot holds one iteration: it is full when every edge in has
/// written its part, and free when every edge out has read its own.
void lay_staging_buffer(Layout& layout, const Buffer& buffer, const std::vector<BufferEnd>& ends);

/// Writes the steps of a kernel's iteration, lays its timestamp buffer, and enables its core. All of the tile's other
/// memory has been taken by now.
void lay_kernel(Layout& layout, const Kernel& kernel, std::vector<Handover> handovers);

/// A circuit from `source` to `sink`, which branches off one that already leaves `source`. False if there is no way.
[[nodiscard]] bool lay_circuit(Layout& layout, TilePort source, TilePort sink);

/// Lays packet routes, for any packet id, from the trace ports of the workload's tiles to interface channels that it
/// does not use. Gives those channels; their descriptors are for the tool to write. With a `trace_port` of `plio`
/// the routes end at movers instead, which go into the image.
[[nodiscard]] std::vector<TileChannel> lay_trace_routes(Layout& layout);

/// What AMD's driver sets up beside every design: clocks, the error broadcast and, on Versal, ECC scrubbing. It uses
/// what is `always_taken`. No tile is ungated after this.
void set_up_platform(Layout& layout);

/// What the compiler chose. The first two follow the workload's lists.
struct Bindings {
  std::vector<PortBinding> ports;
  std::vector<std::vector<BufferEnd>> buffers;
  std::vector<TileChannel> trace_streams;
};

/// The design as aie_control_config.json would describe it, in schema 1.
[[nodiscard]] std::string write_metadata(const Workload& workload, const Bindings& bindings);

}  // namespace aieutil::sim
