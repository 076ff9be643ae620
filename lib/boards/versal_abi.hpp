#pragma once

// The ioctls of zocl and of the AI Engine driver that we use. Those that reset, gate or re-clock the user's design
// are deliberately absent. Pointers are 64 bits wide, as on every system that has these drivers.

#include <array>
#include <cstddef>
#include <cstdint>

#include "boards/drm.hpp"

namespace aieutil::boards::abi {

// zocl. It reports XRT's version as its own, and renumbered its ioctls in 2024.2.
constexpr DriverVersion oldest_zocl{.major = 2, .minor = 13};
constexpr DriverVersion renumbered_zocl{.major = 2, .minor = 18};
/// From 2025.1 a partition outside slot 0 ends with its last hardware context.
constexpr DriverVersion zocl_that_ends_partitions{.major = 2, .minor = 19};
/// After 2025.2 an xclbin's action bits, and not its sections, decide whether a context gets a slot of its own.
constexpr DriverVersion zocl_with_slots_by_action{.major = 2, .minor = 21};
/// zocl's own name for a partition of the whole array.
constexpr std::uint32_t zocl_whole_array = 1;

struct OldZoclPartition {
  std::uint32_t partition_id, uid;
  std::int32_t descriptor;
};
constexpr Ioctl<OldZoclPartition, 0xC00C6451> old_zocl_partition;

struct ZoclPartition {
  std::uint32_t context, partition_id, uid;
  std::int32_t descriptor;
};
constexpr Ioctl<ZoclPartition, 0xC0106459> zocl_partition;

/// A shared context on no compute unit in particular.
struct ZoclContext {
  std::uint64_t uuid = 0;
  std::uint64_t uuid_bytes = 16;
  std::uint32_t compute_unit = UINT32_MAX;
  std::uint32_t flags = 1;
  std::uint32_t unused = 0;
  std::uint32_t operation = 0;
};
constexpr std::uint32_t open_zocl_context = 0;
constexpr std::uint32_t end_zocl_context = 1;
constexpr Ioctl<ZoclContext, 0xC020644F> old_zocl_context;
constexpr Ioctl<ZoclContext, 0xC0206456> zocl_context;

/// Reads the clock. Anything but zero in the last word would set it.
struct ZoclFrequency {
  std::uint32_t context, partition_id;
  std::uint64_t hertz;
  const std::uint64_t sets = 0;
};
constexpr Ioctl<ZoclFrequency, 0xC018645D> zocl_frequency;

struct ZoclCreateBuffer {
  std::uint64_t bytes;
  std::uint32_t handle, flags;
};
constexpr Ioctl<ZoclCreateBuffer, 0xC0106440> zocl_create_buffer;

struct ZoclBufferInfo {
  std::uint32_t handle, flags;
  std::uint64_t bytes, address;
};
constexpr Ioctl<ZoclBufferInfo, 0xC0186445> zocl_buffer_info;

/// Finds the aperture that begins at `address`. The later number is the earlier zocl's for the clock.
struct ZoclAperture {
  std::uint64_t address = 0;
  std::int32_t index = -1;
  std::int32_t compute_unit = -1;
  std::uint64_t bytes = 0;
};
constexpr Ioctl<ZoclAperture, 0xC018644E> old_zocl_aperture;
constexpr Ioctl<ZoclAperture, 0xC0186455> zocl_aperture;

/// An entry of `debug_ip_layout`. They begin at byte 8, after a count of 16 bits.
struct DebugEntry {
  std::uint8_t type, index, properties, major, minor;
  std::uint64_t base;
  std::array<char, 128> name;
};
static_assert(sizeof(DebugEntry) == 144 && offsetof(DebugEntry, base) == 8);
constexpr std::uint8_t debug_type_mover = 10;

// How an application's arguments to zocl begin. These are only read.
struct ZoclLoad {
  std::uint64_t xclbin;
  std::uint32_t flags;
};
constexpr std::uint32_t zocl_forces_load = 4;

struct ZoclNewContext {
  std::uint64_t load;
  std::uint32_t quality, handle;
};

struct XclbinHeader {
  std::array<char, 304> signature;
  std::uint64_t bytes;
  std::array<char, 22> times_and_versions;
  std::uint16_t actions;
  std::array<char, 80> platform;
  std::array<std::uint8_t, 16> uuid;
};
static_assert(offsetof(XclbinHeader, actions) == 334 && offsetof(XclbinHeader, uuid) == 416);
/// Either action bit marks an xclbin for the AI Engine alone.
constexpr std::uint16_t xclbin_loads_array = 0x3;
// Kinds of section.
constexpr std::uint32_t xclbin_ip_layout = 8;
constexpr std::uint32_t xclbin_debug_layout = 9;
constexpr std::uint32_t xclbin_metadata = 25;
constexpr std::uint32_t xclbin_trace_metadata = 35;

// /dev/aie0.
struct PartitionList {
  std::uint64_t entries;
  std::uint32_t count;
};
constexpr Ioctl<PartitionList, 0xC0104101> count_partitions;
constexpr Ioctl<PartitionList, 0xC0104103> list_partition_descriptors;

struct PartitionEntry {
  std::uint32_t first_column, columns;
  std::uint8_t unused;
  std::uint32_t partition_id, uid;
  std::int32_t descriptor;
};
static_assert(sizeof(PartitionEntry) == 24 && offsetof(PartitionEntry, descriptor) == 20);

// A partition's descriptor. Columns count from the partition's first.
struct RegisterWrite {
  std::uint32_t operation;
  /// 0 means all bits.
  std::uint32_t mask;
  std::uint64_t address;
  std::uint32_t value;
  std::uint64_t block;
  std::uint32_t block_words;
};
static_assert(offsetof(RegisterWrite, value) == 16 && offsetof(RegisterWrite, block_words) == 32);
constexpr Ioctl<RegisterWrite, 0xC0284108> write_register;

/// These two take the buffer's descriptor by value.
constexpr std::uint32_t attach_buffer = 0x8004410A;
constexpr std::uint32_t detach_buffer = 0x8004410B;

struct InterfaceDescriptor {
  std::uint64_t words;
  std::uint32_t column, row;
  std::int32_t buffer;
  std::uint32_t index;
};
static_assert(offsetof(InterfaceDescriptor, buffer) == 16);
constexpr Ioctl<InterfaceDescriptor, 0x40184110> set_interface_descriptor;

struct ResourceRequest {
  std::uint32_t column, row, module, kind, count;
  std::uint8_t flags;
};
static_assert(offsetof(ResourceRequest, count) == 16);
constexpr Ioctl<ResourceRequest, 0x40184118> count_free_resources;

struct ResourceReservation {
  ResourceRequest request;
  std::uint64_t results;
};
constexpr Ioctl<ResourceReservation, 0x40204114> reserve_resources;

/// Unlike every other argument, this has the row first.
struct ResourceRecord {
  std::uint8_t row, column;
  std::uint32_t module, kind, index;
};
static_assert(offsetof(ResourceRecord, module) == 4);
constexpr Ioctl<ResourceRecord, 0x40104117> free_resource;

struct BroadcastReservation {
  std::uint64_t resources;
  std::uint32_t count, flags, channel;
};
static_assert(offsetof(BroadcastReservation, channel) == 16);
constexpr Ioctl<BroadcastReservation, 0x40184119> reserve_broadcast;
constexpr std::uint32_t any_channel = UINT32_MAX;

}  // namespace aieutil::boards::abi
