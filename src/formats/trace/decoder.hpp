#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "formats/trace/stream_decoder.hpp"
#include "model/trace_recording.hpp"

namespace aieutil::trace {

/// Told now and then how many of the input's bytes are done. It may be empty.
using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

/// More than twice the trace units of the largest array.
constexpr std::size_t most_streams = 2048;

/// Whether the content is trace words, as text or binary. A file of zeros or blank lines is an empty trace.
[[nodiscard]] bool looks_like_trace(const Source& source);

struct Decoded {
  /// In order of unit, without those that were skipped.
  std::vector<StreamHealth> streams;
  std::vector<BufferHealth> buffers;
};

/// Called at each unit's first packet.
using StreamFactory = std::function<StreamSetup(const Packet& first)>;

/// Streams the buffers, in order, to each unit's listener. Damage is counted and never thrown.
Decoded decode(std::span<const TraceBuffer> buffers, const StreamFactory& set_up, const Progress& progress = {});

}  // namespace aieutil::trace
