#pragma once

// The ioctls of zocl and of the AI Engine driver that we use. Those that reset, gate or re-clock the user's design
// are deliberately absent. Pointers are 64 bits wide, as on every system that has these drivers.

#include <cstddef>
#include <cstdint>

#include "boards/drm.hpp"

namespace aieutil::boards::abi {

// zocl. It reports XRT's version as its own, and renumbered its ioctls in 2024.2.
constexpr DriverVersion oldest_zocl{.major = 2, .minor = 13};
constexpr DriverVersion renumbered_zocl{.major = 2, .minor = 18};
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

struct ZoclCreateBuffer {
  std::uint64_t bytes;
  std::uint32_t handle, flags;
};
constexpr Ioctl<ZoclCreateBuffer, 0xC0106440> zocl_create_buffer;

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
