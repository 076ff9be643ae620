#pragma once

#include <optional>
#include <vector>

#include "sim/compiler/layout.hpp"

namespace aieutil::sim {

/// Where a workload's port meets its interface tile's switch.
struct PortBinding {
  /// A slave for a port into the array.
  TilePort port;
  /// A GMIO's.
  std::optional<DmaChannel> channel;
};

/// Gives each port its stream or channel, and something to send or take. In the order of the workload's ports.
[[nodiscard]] std::vector<PortBinding> lay_ports(Layout& layout);

}  // namespace aieutil::sim
