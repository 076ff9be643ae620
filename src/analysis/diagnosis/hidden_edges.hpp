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
