#pragma once

#include <cstdint>

#include "base/output.hpp"
#include "base/source.hpp"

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

}  // namespace aieutil::trace_setup
