// A host trace: an opening, then blocks that are each written whole, so that a file cut anywhere can be read up to the
// cut. A later trace of the same run may follow a finished one in its file. Everything is little-endian.
#pragma once

#include <cstdint>

namespace aieutil::host_trace::file {

/// The variable that starts tracing and names the file.
inline constexpr const char* path_variable = "AIEUTIL_TRACE_FILE";

inline constexpr char magic[8] = {'A', 'I', 'E', 's', 'p', 'a', 'n', 's'};
inline constexpr std::uint32_t version = 2;

struct Header {
  char magic[8];
  std::uint32_t version;
  /// Counts rotations, from 0. Each part names again all that it uses.
  std::uint32_t part;
  std::uint64_t process_id;
  /// CLOCK_MONOTONIC when tracing started. With the process id, it tells which parts belong together.
  std::int64_t started_ns;
  char program[32];
};

/// Follows the header from version 2 on.
struct Relations {
  /// The same for all processes of one run of an application.
  std::uint64_t run;
  /// The process id and start of the trace that counts this one among its `others`; 0 if none does.
  std::uint64_t origin_process_id;
  std::int64_t origin_started_ns;
  /// Traces that belong with this one but went to other files, such as its children's. Each adds itself here before
  /// it makes its file.
  std::uint32_t others;
  std::uint32_t reserved;
};

struct Opening {
  Header header;
  Relations relations;
};

enum class BlockType : std::uint32_t {
  /// A 16-bit number, then its text.
  name = 1,
  /// An `EventsHead`, then events. Each is a byte of kind * 32 + channel; then, as varints, name * 4 + payload type,
  /// the nanoseconds since the one before, and the values of its kind; then its payload: a zigzag varint, 8 bytes of
  /// a double, or a byte of length and the text.
  events,
  /// A `Losses`.
  losses,
  /// Both are empty, and end a file. A file with neither was cut short. A trace goes on after `finished` if its
  /// process did not end after all.
  continued,
  finished,
  /// 32 bits that stand in for `Relations::others` where that cannot be changed, as in a pipe.
  others,
};

struct BlockHead {
  BlockType type;
  /// Of what follows.
  std::uint32_t bytes;
};
inline constexpr std::uint32_t most_block_bytes = 1 << 16;

struct EventsHead {
  /// What the first event counts from.
  std::int64_t time_ns;
  std::uint32_t thread_id;
  std::uint32_t events;
  char thread_name[16];
};

/// Totals since tracing started.
struct Losses {
  std::uint64_t events;
  std::uint64_t device_spans;
};

inline constexpr unsigned kind_shift = 5;
inline constexpr unsigned name_shift = 2;

static_assert(sizeof(Header) == 64 && sizeof(Opening) == 96 && sizeof(BlockHead) == 8 && sizeof(EventsHead) == 32);

}  // namespace aieutil::host_trace::file
