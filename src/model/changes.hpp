#pragma once

#include <cstdint>
#include <vector>

#include "arch/field.hpp"
#include "array/descriptor.hpp"
#include "driver/device_facts.hpp"

namespace aieutil {

struct RegisterWrite {
  Tile tile;
  Offset offset;
  std::uint32_t mask = UINT32_MAX;
  std::uint32_t value = 0;

  static void fields(auto& self, auto& field) {
    Tile::fields(self.tile, field);
    field("offset", self.offset);
    field("mask", self.mask);
    field("value", self.value);
  }
};

struct DescriptorWrite {
  Tile tile;
  std::uint8_t index = 0;
  /// Its address is an offset into the buffer.
  Descriptor descriptor;
  BufferId buffer;
};

struct HeldBuffer {
  BufferId id;
  std::uint64_t bytes = 0;

  static void fields(auto& self, auto& field) {
    field("id", self.id);
    field("bytes", self.bytes);
  }
};

/// All that one configuration holds on a device, and so all that is needed to take it off again.
struct Holdings {
  /// The writes that put the registers back, in the order to make them.
  std::vector<RegisterWrite> undo;
  std::vector<Resource> resources;
  std::vector<HeldBuffer> buffers;

  static void fields(auto& self, auto& field) {
    field("undo", self.undo);
    field("resources", self.resources);
    field("buffers", self.buffers);
  }
};

/// A configuration that is ready to be applied: descriptors first, then the writes in order.
struct Changes {
  std::vector<DescriptorWrite> descriptors;
  std::vector<RegisterWrite> writes;
  Holdings holdings;
};

}  // namespace aieutil
