#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "boards/drm.hpp"
#include "driver/device.hpp"

namespace aieutil::boards {

/// A dma-buf, and how much of it was asked for.
struct TraceBuffer {
  KernelFile file;
  std::uint64_t bytes = 0;
};

/// Contiguous, zeroed memory from zocl.
[[nodiscard]] TraceBuffer allocate_buffer(const DrmNode& zocl, std::uint64_t bytes);
/// The buffer's live contents.
[[nodiscard]] SharedSource map_buffer(const TraceBuffer& buffer);

/// The buffers that the holder process keeps for one device.
class HeldBuffers {
 public:
  /// `socket_name` is a file in the kernel's state folder.
  HeldBuffers(Kernel& kernel, std::string socket_name) : kernel_(kernel), socket_name_(std::move(socket_name)) {}

  void keep(BufferId id, const TraceBuffer& buffer);
  /// Nothing if the holder has gone, or never had it.
  [[nodiscard]] std::optional<TraceBuffer> fetch(BufferId id);
  void drop(BufferId id);
  [[nodiscard]] std::vector<BufferId> all();

 private:
  /// Throws for any failure but ENOENT.
  SystemResult ask(const HolderRequest& request, HolderReply& reply);

  Kernel& kernel_;
  std::string socket_name_;
};

}  // namespace aieutil::boards
