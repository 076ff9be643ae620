#pragma once

#include <vector>

#include "measure/trace/packet_buffer.hpp"
#include "measure/trace/trace_setup.hpp"

namespace aieutil::trace_setup {

/// Copies a running trace out of its buffers, in whole packets, so that what has been written always decodes.
///
/// A buffer that is reused is filled half by half, and a half is queued again only after it has been copied. Nothing is
/// ever overwritten: if the host falls behind, the units overrun and say so in their packets.
class Offloader {
 public:
  /// One output for each of the set-up's streams. All must outlive this.
  Offloader(TraceSetup& setup, Device& device, const std::vector<Output*>& outputs);

  /// Appends what has arrived.
  void poll();
  /// Stops and flushes the units, appends the rest, and settles each stream's `full`. If the design has gone, the
  /// units went with it, and what reached the buffers is all there is.
  void finish();

 private:
  struct Cursor {
    PacketBuffer buffer;
    Output* output = nullptr;
    std::uint64_t position = 0;
    /// The descriptors that have been filled and copied so far.
    std::uint64_t turns = 0;
    bool met_padding = false;
  };

  void copy_up_to(Cursor& cursor, std::uint64_t end);
  void copy_arrivals(const TraceStream& stream, Cursor& cursor);
  bool recycle(const TraceStream& stream, Cursor& cursor);
  void drain_reused(const TraceStream& stream, Cursor& cursor);
  void stop_and_drain();

  TraceSetup& setup_;
  Device& device_;
  std::vector<Cursor> cursors_;
};

}  // namespace aieutil::trace_setup
