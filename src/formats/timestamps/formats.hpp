#pragma once

// One reader for each format. `read_stamps` chooses among them.

#include <bit>
#include <cstring>
#include <string_view>

#include "base/source.hpp"
#include "formats/timestamps/log_builder.hpp"

namespace aieutil::timestamps {

/// The value whose bytes lie at `offset`, which the caller has checked.
template <typename Plain>
[[nodiscard]] Plain load_at(std::string_view bytes, std::size_t offset) {
  static_assert(std::endian::native == std::endian::little, "every format here is little-endian");
  Plain value{};
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// As `std::string_view::find`, but quick even where the first letter of `wanted` is common.
[[nodiscard]] inline std::size_t find_bytes(std::string_view bytes, std::string_view wanted, std::size_t start = 0) {
  if (start >= bytes.size()) return std::string_view::npos;
  const void* found = ::memmem(bytes.data() + start, bytes.size() - start, wanted.data(), wanted.size());
  return found ? static_cast<std::size_t>(static_cast<const char*>(found) - bytes.data()) : std::string_view::npos;
}

/// The offset of the first of our own buffers from `start` on, or `npos`.
[[nodiscard]] std::size_t find_tile_buffer(std::string_view memory, std::size_t start = 0);
/// Reads every one of them. `holder` is the tile whose memory this is, where that is known.
void read_tile_buffers(std::string_view memory, std::optional<Tile> holder, LogBuilder& log);

/// Whether `bytes`, which start at a multiple of 1 KiB in a file, hold a block of either of Ascend's layouts.
[[nodiscard]] bool has_ascend_block(std::string_view bytes);
void read_ascend_dump(std::string_view bytes, LogBuilder& log);

void read_ascend_log(const SharedSource& source, LogBuilder& log);

void read_xrt_timers(const SharedSource& source, LogBuilder& log);

}  // namespace aieutil::timestamps
