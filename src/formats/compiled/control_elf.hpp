#pragma once

#include <vector>

#include "formats/compiled/cdo.hpp"
#include "formats/compiled/instructions.hpp"

namespace aieutil::compiled {

/// An ELF file for Ryzen AI's firmware: insts.elf, or a full one that also holds the PDIs and replaces the xclbin.
struct ControlElf {
  /// The sequence of the kernel `main` comes first. Loads are tied to their place in `configurations`.
  std::vector<InstructionFile> sequences;
  std::vector<AddressedWrites> configurations;
};

[[nodiscard]] ControlElf read_control_elf(const Source& source);

}  // namespace aieutil::compiled
