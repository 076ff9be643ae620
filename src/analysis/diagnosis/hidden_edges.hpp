#pragma once

// Shared buffers and cascades pass no switch. What shows of them is a lock that no descriptor uses, and the sticky
// event of a cascade instruction.

#include <vector>

#include "analysis/diagnosis/paths.hpp"

namespace aieutil::diagnosis {

struct KernelPair {
  StageIndex from = 0;
  StageIndex to = 0;
};

/// Neighbours along a cascade's way, of which the first has written to its cascade and the second has read.
[[nodiscard]] std::vector<KernelPair> cascades(const Dataflow& flow, const status::ArraySnapshot& snapshot);

struct SharedBuffer {
  KernelPair kernels;
  unsigned depth = 0;
};
using SharedBuffers = std::vector<SharedBuffer>;
/// All that one tile's memory may hold. One of them is right.
using SharedMemory = std::vector<SharedBuffers>;

/// Only when the run has ended do the locks tell how deep the buffers are.
[[nodiscard]] std::vector<SharedMemory> shared_memories(const Dataflow& flow, const status::ArraySnapshot& snapshot,
                                                        const StageOrder& order, bool has_ended);

}  // namespace aieutil::diagnosis
