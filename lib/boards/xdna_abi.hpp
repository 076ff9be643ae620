#pragma once

// The ioctls of amdxdna that we use, in the mainline kernel and in AMD's packaged driver.

#include <array>
#include <cstddef>
#include <cstdint>

#include "boards/drm.hpp"

namespace aieutil::boards::abi {

constexpr DriverVersion xdna_with_last_error{.major = 0, .minor = 2};
constexpr DriverVersion xdna_with_tile_access{.major = 0, .minor = 13};

enum class XdnaInfo : std::uint32_t { array_status = 0, geometry = 1, clocks = 3, contexts = 5 };
struct XdnaGetInfo {
  XdnaInfo query;
  /// The driver writes back how much it filled, for the queries whose length varies.
  std::uint32_t bytes;
  std::uint64_t buffer;
};
constexpr Ioctl<XdnaGetInfo, 0xC0106447> xdna_get_info;

enum class XdnaState : std::uint32_t { tile_write = 7 };
struct XdnaSetState {
  XdnaState state;
  std::uint32_t bytes;
  std::uint64_t buffer;
};
constexpr Ioctl<XdnaSetState, 0xC0106448> xdna_set_state;

enum class XdnaArray : std::uint32_t { last_error = 2, tile_read = 9 };
struct XdnaGetArray {
  XdnaArray query;
  std::uint32_t element_bytes, elements, padding;
  std::uint64_t buffer;
};
static_assert(offsetof(XdnaGetArray, buffer) == 16);
constexpr Ioctl<XdnaGetArray, 0xC018644A> xdna_get_array;

struct XdnaArrayStatus {
  std::uint64_t buffer;
  std::uint32_t bytes;
  /// Out: a bit for each column that is in the buffer.
  std::uint32_t columns;
};
static_assert(sizeof(XdnaArrayStatus) == 16);

struct XdnaTileShape {
  std::uint16_t rows, first_row, channels, locks, event_words;
  std::array<std::uint16_t, 3> padding;
};
struct XdnaGeometry {
  std::uint32_t column_bytes;
  std::uint16_t columns, rows;
  std::uint32_t major, minor;
  XdnaTileShape core, memory, interface;
};
static_assert(sizeof(XdnaGeometry) == 64 && offsetof(XdnaGeometry, core) == 16 &&
              offsetof(XdnaGeometry, interface) == 48);

struct XdnaClock {
  std::array<char, 16> name;
  std::uint32_t megahertz, padding;
};
static_assert(sizeof(XdnaClock) == 24);

struct XdnaContext {
  std::uint32_t id, first_column, columns, padding;
  std::int64_t pid;
  std::uint64_t submissions, completions, migrations, preemptions, errors;
};
static_assert(sizeof(XdnaContext) == 64 && offsetof(XdnaContext, pid) == 16 && offsetof(XdnaContext, errors) == 56);

struct XdnaError {
  std::uint64_t code, microseconds;
  /// For an error in a tile: the column, and above it the row, a byte each.
  std::uint64_t place;
};
static_assert(sizeof(XdnaError) == 24);

/// A read's data overwrites this; a write's follows it. The column counts from the context's first.
struct XdnaTileAccess {
  std::uint64_t pid;
  std::uint32_t context, column, row, address, bytes;
  std::uint8_t is_memory;
  std::array<std::uint8_t, 3> padding;
};
static_assert(sizeof(XdnaTileAccess) == 32 && offsetof(XdnaTileAccess, is_memory) == 28);

}  // namespace aieutil::boards::abi
