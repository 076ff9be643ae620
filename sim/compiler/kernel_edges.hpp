#pragma once

#include <utility>

#include "sim/compiler/layout.hpp"

namespace aieutil::sim {

/// What a kernel does with one of its edges in each iteration.
struct Handover {
  Via via = Via::dma;
  std::uint32_t words = 0;
  Rotation buffers;
  LockAction acquire;
  LockAction release;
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

}  // namespace aieutil::sim
