#pragma once

#include <string>
#include <vector>

#include "sim/compiler/ports.hpp"
#include "sim/compiler/staging_buffer.hpp"

namespace aieutil::sim {

/// What the compiler chose. The first two follow the workload's lists.
struct Bindings {
  std::vector<PortBinding> ports;
  std::vector<std::vector<BufferEnd>> buffers;
  std::vector<TileChannel> trace_streams;
};

/// The design as aie_control_config.json would describe it, in schema 1.
[[nodiscard]] std::string write_metadata(const Workload& workload, const Bindings& bindings);

}  // namespace aieutil::sim
