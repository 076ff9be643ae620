#pragma once

#include <vector>

#include "sim/compiler/layout.hpp"

namespace aieutil::sim {

/// An edge into or out of a buffer in a memory tile, and the channel that it has there.
struct BufferEnd {
  const Edge* edge = nullptr;
  DmaChannel channel;
};

/// Lays a buffer's slots, locks and descriptor chains. A slot holds one iteration: it is full when every edge in has
/// written its part, and free when every edge out has read its own.
void lay_staging_buffer(Layout& layout, const Buffer& buffer, const std::vector<BufferEnd>& ends);

}  // namespace aieutil::sim
