#pragma once

#include <optional>
#include <vector>

#include "analysis/diagnosis/dataflow.hpp"
#include "model/snapshot.hpp"

namespace aieutil::diagnosis {

// The buffers at the ends of a stream, as the registers show them, and the order of the stages from input to output.

enum class Way : std::uint8_t { upstream, downstream };

/// The buffers behind one end of a stream.
struct Buffering {
  double words = 0;
  unsigned depth = 0;
  /// In a core tile: those that wait for the core to read them, and whether the channel ever waited for a memory bank.
  unsigned full = 0;
  bool met_conflicts = false;
};

/// Nothing for an end without a DMA, or whose descriptors are not known.
[[nodiscard]] std::optional<Buffering> buffering_at(const status::ArraySnapshot& snapshot, TilePort end);

/// A core tile's event for a channel that waits for a memory bank.
[[nodiscard]] std::string memory_wait_event(Generation generation, DmaChannel channel);

/// By its sticky bit. False if that was not read, or if the module has no such event.
[[nodiscard]] bool has_raised(const status::ArraySnapshot& snapshot, Unit unit, std::string_view event);

/// For each stage, a number that is larger further downstream; nothing where that is not known.
using StageOrder = std::vector<std::optional<double>>;

/// The steps from an input to each stage, where a kernel that no stream feeds is one step from its neighbours.
[[nodiscard]] StageOrder steps_from_inputs(const Dataflow& flow);

/// No register shows a shared buffer or a cascade. Its likeliest other end is the neighbour that is next in order.
[[nodiscard]] std::optional<StageIndex> next_neighbour(const Dataflow& flow, const StageOrder& order, StageIndex kernel,
                                                       Way way);

// Shared buffers and cascades pass no switch. What shows of them is a lock that no descriptor uses, and the sticky
// event of a cascade instruction.

struct KernelPair {
  StageIndex from = 0;
  StageIndex to = 0;
};

/// Pairs of neighbouring cores where the first has written to the cascade and the second has read from it.
[[nodiscard]] std::vector<KernelPair> cascades(const Dataflow& flow, const status::ArraySnapshot& snapshot);

struct SharedBuffer {
  KernelPair kernels;
  unsigned depth = 0;
};
using SharedBuffers = std::vector<SharedBuffer>;
/// The alternative sets of shared buffers that would explain one tile's locks. The registers do not tell which.
using SharedMemory = std::vector<SharedBuffers>;

/// Only when the run has ended do the locks tell how deep the buffers are.
[[nodiscard]] std::vector<SharedMemory> shared_memories(const Dataflow& flow, const status::ArraySnapshot& snapshot,
                                                        const StageOrder& order, bool has_ended);

}  // namespace aieutil::diagnosis
