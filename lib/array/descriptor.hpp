#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "arch/geometry.hpp"
#include "arch/stream_switch.hpp"

namespace aieutil {

/// What a descriptor does with a lock.
/// First generation: `value` is 0 or 1, or -1 for none, and a descriptor acquires and releases the same lock.
/// Later: acquiring with a negative value waits for that many and takes them; releasing adds the value.
struct LockStep {
  std::uint8_t lock = 0;
  std::int8_t value = 0;

  friend constexpr bool operator==(const LockStep&, const LockStep&) = default;
  static void saved(auto& self, auto& archive) { archive(self.lock, self.value); }
};

/// How an interface DMA uses the bus.
struct BusOptions {
  std::uint8_t stream_id = 0;
  std::uint8_t burst_beats = 4;
  std::uint8_t quality_of_service = 0;
  std::uint8_t cache = 0;
  bool secure = false;

  friend constexpr bool operator==(const BusOptions&, const BusOptions&) = default;
};

/// A buffer descriptor for a linear transfer. Strides, wraps and padding are not represented.
struct Descriptor {
  std::uint64_t byte_address = 0;
  std::uint32_t words = 0;
  std::optional<LockStep> acquire;
  std::optional<LockStep> release;
  std::optional<PacketLabel> packet;
  std::optional<std::uint8_t> next;
  BusOptions bus;
  bool suppress_tlast = false;
  bool valid = true;

  friend constexpr bool operator==(const Descriptor&, const Descriptor&) = default;
};

/// The first `DmaRegisters::descriptor_words` of these are the registers' contents.
using DescriptorWords = std::array<std::uint32_t, 8>;

/// Each value is cut to its field; `most_descriptor_words` tells how long a transfer may be.
[[nodiscard]] DescriptorWords encode_descriptor(Generation generation, TileKind kind, const Descriptor& descriptor);
[[nodiscard]] Descriptor decode_descriptor(Generation generation, TileKind kind, const DescriptorWords& words);
[[nodiscard]] std::uint32_t most_descriptor_words(Generation generation, TileKind kind);

}  // namespace aieutil
