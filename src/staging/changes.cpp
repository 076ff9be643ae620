#include "staging/changes.hpp"

namespace aieutil {

void apply_writes(std::span<const RegisterWrite> writes, Device& device) {
  for (const RegisterWrite& write : writes) {
    if (write.mask == UINT32_MAX) {
      device.write(write.tile, write.offset, write.value);
    } else {
      device.mask_write(write.tile, write.offset, write.mask, write.value);
    }
  }
}

}  // namespace aieutil
