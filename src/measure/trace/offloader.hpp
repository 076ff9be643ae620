#pragma once

#include <vector>

#include "measure/trace/movers.hpp"

namespace aieutil::trace_setup {

/// Copies a running trace out of its buffers, in whole packets, so that what has been written always decodes.
///
/// A DMA's buffer that is reused is filled half by half, and a half is queued again only after it has been copied.
/// Nothing is ever overwritten: if the host falls behind, the units overrun and say so in their packets.
class Offloader {
 public:
  /// One output for each of the set-up's buffers. All must outlive this.
  Offloader(TraceSetup& setup, Device& device, const std::vector<Output*>& outputs);

  /// Appends what has arrived.
  void poll();
  /// Stops and flushes the units, and appends the rest. If the design has gone, the
  /// units went with it, and what reached the buffers is all there is.
  void finish();
  /// Known after `finish`: whether a buffer ran out of room, and whether that was by being overwritten.
  [[nodiscard]] bool is_full(std::size_t buffer) const;
  [[nodiscard]] bool was_lapped(std::size_t buffer) const {
    return buffer >= cursors_.size() && mover_cursors_.at(buffer - cursors_.size()).was_lapped();
  }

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
  std::vector<MoverCursor> mover_cursors_;
};

}  // namespace aieutil::trace_setup
