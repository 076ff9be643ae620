#pragma once

// Trace that leaves the array through the PL. All but `MoverCursor::salvage` needs a `DeviceStep`.

#include <string>

#include "measure/trace/packet_buffer.hpp"
#include "measure/trace/trace_setup.hpp"

namespace aieutil::trace_setup {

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
