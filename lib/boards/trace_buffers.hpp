#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "boards/drm.hpp"
#include "driver/device.hpp"
#include "driver/trace_mover.hpp"

namespace aieutil::boards {

/// A dma-buf, and how much of it was asked for.
struct TraceBuffer {
  KernelFile file;
  std::uint64_t bytes = 0;
  /// As in `KeptBuffer`.
  std::uint64_t mover = 0;
  std::uint64_t address = 0;
};

/// Contiguous, zeroed memory from zocl, for `mover` or, if that is null, for an interface DMA.
[[nodiscard]] TraceBuffer allocate_buffer(const DrmNode& zocl, std::uint64_t bytes, const TraceMover* mover);
/// The buffer's live contents.
[[nodiscard]] SharedSource map_buffer(const TraceBuffer& buffer);

/// The buffers that the holder process keeps for one device. A mover writes to its buffer whether or not that still
/// exists, so a second holder keeps those too.
class HeldBuffers {
 public:
  /// `socket_name` is a file in the kernel's state folder.
  HeldBuffers(Kernel& kernel, const std::string& socket_name)
      : kernel_(kernel), sockets_{socket_name, socket_name + "2"} {}

  void keep(BufferId id, const TraceBuffer& buffer);
  /// Nothing if the holder has gone, or never had it.
  [[nodiscard]] std::optional<TraceBuffer> fetch(BufferId id);
  void drop(BufferId id);
  [[nodiscard]] std::set<BufferId> all();

 private:
  /// Throws for any failure but ENOENT.
  SystemResult ask(const std::string& socket_name, const HolderRequest& request, HolderReply& reply);

  Kernel& kernel_;
  std::array<std::string, 2> sockets_;
};

}  // namespace aieutil::boards
