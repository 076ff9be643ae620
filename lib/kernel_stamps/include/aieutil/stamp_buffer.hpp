// The layout of a kernel timestamp buffer: a header, then `capacity` records, all in little-endian 32-bit words.
// Freestanding C++14, shared by kernels and by the programs that read their buffers.
#pragma once

#include <stdint.h>

namespace aieutil {
namespace stamps {

/// The bytes "AIEstamp".
constexpr uint32_t magic_low = 0x73454941;
constexpr uint32_t magic_high = 0x706D6174;
constexpr uint32_t format_version = 1;

/// A buffer starts at a multiple of this, which is how a scan of tile memory finds it.
constexpr uint32_t buffer_alignment = 16;
constexpr uint32_t most_buffer_bytes = 1024 * 1024;

/// A core's position as `get_coreid()` gives it: the array column and the absolute row.
constexpr uint32_t position_of(uint32_t column, uint32_t row) { return column << 16 | row; }
constexpr uint32_t column_of(uint32_t position) { return position >> 16 & 0x7F; }
constexpr uint32_t row_of(uint32_t position) { return position & 0x1F; }
constexpr uint32_t unknown_position = 0xFFFFFFFF;

struct Header {
  uint32_t magic[2];
  uint32_t version;
  /// In records.
  uint32_t capacity;
  uint32_t count;
  /// The stamps that came when the buffer was full. It stops at its highest value.
  uint32_t dropped;
  /// A core may keep its buffer in a neighbour's memory, so where a buffer lies does not say whose it is.
  uint32_t position;
  uint32_t reserved;
};

struct Record {
  uint32_t id;
  uint32_t pc;
  uint32_t cycle_low;
  uint32_t cycle_high;
};

static_assert(sizeof(Header) == 32 && sizeof(Record) == 16, "the layout is fixed by the format's version");

constexpr uint32_t header_bytes = sizeof(Header);
constexpr uint32_t record_bytes = sizeof(Record);

/// How many records fit in a buffer of `bytes`, of which no more than `most_buffer_bytes` are used.
constexpr uint32_t capacity_of(uint32_t bytes) {
  return bytes < header_bytes ? 0
                              : ((bytes < most_buffer_bytes ? bytes : most_buffer_bytes) - header_bytes) / record_bytes;
}

constexpr Header empty_header(uint32_t bytes, uint32_t position) {
  return Header{{magic_low, magic_high}, format_version, capacity_of(bytes), 0, 0, position, 0};
}

/// Adds a record, or counts it as dropped. The count rises last, so that a host which reads the buffer while the core
/// runs never takes a half-written record.
inline void append(volatile Header* header, volatile Record* records, uint32_t id, uint64_t cycle, uint32_t pc) {
  const uint32_t count = header->count;
  if (count >= header->capacity) {
    const uint32_t dropped = header->dropped;
    if (dropped != UINT32_MAX) header->dropped = dropped + 1;
    return;
  }
  records[count].id = id;
  records[count].pc = pc;
  records[count].cycle_low = static_cast<uint32_t>(cycle);
  records[count].cycle_high = static_cast<uint32_t>(cycle >> 32);
  header->count = count + 1;
}

}  // namespace stamps
}  // namespace aieutil
