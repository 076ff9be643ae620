#pragma once

#include <cstdint>
#include <string>

#include "base/output.hpp"
#include "base/source.hpp"
#include "measure/trace/trace_setup.hpp"

namespace aieutil::trace_setup {

/// Finds the packets in a buffer that a DMA fills from its start. All positions are in bytes, at packet boundaries.
class PacketBuffer {
 public:
  explicit PacketBuffer(SharedSource bytes) : bytes_(std::move(bytes)) {}

  /// Where the trace ends in a stretch that was zero beforehand, by bisection: a header is never zero. The DMA's own
  /// count is no help, since it wraps at 1 MiB and the first generation has none.
  [[nodiscard]] std::uint64_t level(std::uint64_t begin, std::uint64_t end) const;
  /// The same without a last packet that may still be arriving.
  [[nodiscard]] std::uint64_t settled_level(std::uint64_t begin, std::uint64_t end) const;
  /// The first packet that is padding or was never written, or `end`; by reading everything before it.
  [[nodiscard]] std::uint64_t scan(std::uint64_t begin, std::uint64_t end) const;
  /// Appends what `scan` passes over to `output`, and returns the same.
  std::uint64_t copy(std::uint64_t begin, std::uint64_t end, Output& output) const;

 private:
  [[nodiscard]] std::uint32_t word_at(std::uint64_t position) const;

  SharedSource bytes_;
};

// Trace that leaves the array through the PL. All but `MoverCursor::salvage` needs a `DeviceStep`.

struct FreeMovers {
  std::vector<TraceMover> movers;
  /// If there are none: why, as a clause.
  std::string obstacle;
};

/// All of the design's movers, or none: a unit's packets may be on their way to any of them.
[[nodiscard]] FreeMovers find_movers(Staging& staging, const TraceSetup* replaced);

void start_movers(const TraceSetup& setup, Device& device);
/// False once another program has given it a buffer.
[[nodiscard]] bool is_ours(const MoverStream& stream, Device& device);
/// Flushes and ends each, and settles `written`. The units have been stopped.
void stop_movers(TraceSetup& setup, Device& device);
/// Leaves each ended, with no packet waiting for it. It spoils the buffers' contents.
void retire_movers(const TraceSetup& setup, Device& device);

/// Copies out what one mover writes. A circular mover waits for nobody, so once it has overwritten packets that were
/// not yet copied, nothing more is: the times of later events could not be known.
class MoverCursor {
 public:
  /// The device and the output must outlive this.
  MoverCursor(const MoverStream& stream, Device& device, Output& output)
      : stream_(stream), device_(device), buffer_(device.open_buffer(stream.buffer)), output_(output) {}

  void poll();
  /// With the count that `stop_movers` has settled.
  void finish(std::uint64_t written) { copy_up_to(written, false); }
  /// Copies what can still be had when the mover has gone with its design, and gives how far that is.
  [[nodiscard]] std::uint64_t salvage();
  [[nodiscard]] bool was_lapped() const { return lapped_; }

 private:
  void copy_up_to(std::uint64_t end, bool is_running);

  MoverStream stream_;
  Device& device_;
  PacketBuffer buffer_;
  Output& output_;
  /// The bytes copied so far, in every lap.
  std::uint64_t position_ = 0;
  bool lapped_ = false;
};

}  // namespace aieutil::trace_setup
