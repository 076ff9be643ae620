#pragma once

// The ioctls of amdxdna that we use, in the mainline kernel and in AMD's packaged driver.

#include <array>
#include <cstddef>
#include <cstdint>

#include "boards/drm.hpp"

namespace aieutil::boards::abi {

// AMD's legacy driver is 1.0 whatever it has, and so passes all of these. Only asking tells what it offers.
constexpr DriverVersion xdna_with_long_contexts{.major = 0, .minor = 1};
constexpr DriverVersion xdna_with_last_error{.major = 0, .minor = 2};
constexpr DriverVersion xdna_with_sensors{.major = 0, .minor = 7};
constexpr DriverVersion xdna_with_tile_access{.major = 0, .minor = 13};
constexpr DriverVersion xdna_with_timeout_dumps{.major = 0, .minor = 16};

enum class XdnaInfo : std::uint32_t {
  array_status = 0,
  geometry = 1,
  clocks = 3,
  sensors = 4,
  contexts = 5,
  timeout_dumps = 15
};
struct XdnaGetInfo {
  XdnaInfo query;
  /// What comes back is no guide: for the contexts, one driver writes the bytes filled and another the bytes left.
  std::uint32_t bytes;
  std::uint64_t buffer;
};
constexpr Ioctl<XdnaGetInfo, 0xC0106447> xdna_get_info;

enum class XdnaState : std::uint32_t { tile_write = 7, timeout_dumps = 9 };
struct XdnaSetState {
  XdnaState state;
  std::uint32_t bytes;
  std::uint64_t buffer;
};
constexpr Ioctl<XdnaSetState, 0xC0106448> xdna_set_state;

enum class XdnaArray : std::uint32_t { contexts = 0, last_error = 2, core_dump = 5, tile_read = 9 };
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
  std::uint64_t submissions, completions;
  /// Migrations, preemptions and errors, which no driver fills in.
  std::array<std::uint64_t, 3> unfilled;
};
static_assert(sizeof(XdnaContext) == 64 && offsetof(XdnaContext, pid) == 16);

/// Older drivers give less of it.
struct XdnaLongContext {
  XdnaContext start;
  std::uint64_t priority, heap_bytes, suspensions;
  std::uint32_t is_active, address_space, gops, fps, bandwidth, latency, frame_time;
  std::array<std::uint32_t, 7> health;
  std::array<char, 16> process_name;
};
static_assert(sizeof(XdnaLongContext) == 160 && offsetof(XdnaLongContext, is_active) == 88);

struct XdnaSensor {
  std::array<char, 64> label;
  std::uint32_t value;
  std::array<char, 93> limits_and_unit;
  std::uint8_t kind;
  std::array<char, 6> padding;
};
static_assert(sizeof(XdnaSensor) == 168 && offsetof(XdnaSensor, kind) == 161);
/// One for each column, in order, in percent.
constexpr std::uint8_t xdna_column_load = 1;

// An application's ioctls, by their low byte, and what it gives to the first. These are only read.
constexpr std::uint8_t xdna_create_context = 0x40;
constexpr std::uint8_t xdna_end_context = 0x41;
struct XdnaNewContext {
  std::array<std::uint32_t, 9> settings;
  /// Core tiles.
  std::uint32_t tiles;
  std::uint32_t memory_bytes, doorbell, handle;
};
static_assert(offsetof(XdnaNewContext, tiles) == 36 && offsetof(XdnaNewContext, handle) == 48);

struct XdnaError {
  std::uint64_t code, microseconds;
  /// For an error in a tile: the column, and above it the row, a byte each.
  std::uint64_t place;
};
static_assert(sizeof(XdnaError) == 24);

/// A setting that is on or off.
struct XdnaSwitch {
  std::uint8_t is_on;
  std::array<std::uint8_t, 7> padding;
};
static_assert(sizeof(XdnaSwitch) == 8);

/// The dump overwrites this.
struct XdnaDumpRequest {
  std::uint64_t pid;
  std::uint32_t context, padding;
};
static_assert(sizeof(XdnaDumpRequest) == 16);

/// A read's data overwrites this; a write's follows it. The column counts from the context's first.
struct XdnaTileAccess {
  std::uint64_t pid;
  std::uint32_t context, column, row, address, bytes;
  std::uint8_t is_memory;
  std::array<std::uint8_t, 3> padding;
};
static_assert(sizeof(XdnaTileAccess) == 32 && offsetof(XdnaTileAccess, is_memory) == 28);

}  // namespace aieutil::boards::abi
