#pragma once

#include <cstdint>
#include <vector>

#include "array/compiled_design.hpp"
#include "formats/compiled/cdo.hpp"
#include "formats/compiled/file_bytes.hpp"

// The instruction stream that Ryzen AI's firmware plays at every run: a transaction of version 0.1 or 1.0, or the
// format that came before transactions. It is binary, or text with a hexadecimal word on each line.

namespace aieutil::compiled {

constexpr std::uint64_t instructions_limit = std::uint64_t{256} << 20;

struct InstructionFile {
  /// The array that its header names.
  Geometry geometry;
  /// Its loads are tied to no configuration.
  InstructionSequence sequence;
};

/// From the first words.
[[nodiscard]] bool is_instruction_stream(const SharedSource& source);

/// Throws `Error` for what is cut short, unknown or outside the array.
[[nodiscard]] InstructionFile read_instructions(const SharedSource& source);
/// The same for a section of an ELF file.
[[nodiscard]] InstructionFile read_instructions(const FileBytes& section);

/// An ELF file for Ryzen AI's firmware: insts.elf, or a full one that also holds the PDIs and replaces the xclbin.
struct ControlElf {
  /// The sequence of the kernel `main` comes first. Loads are tied to their place in `configurations`.
  std::vector<InstructionFile> sequences;
  std::vector<AddressedWrites> configurations;
};

[[nodiscard]] ControlElf read_control_elf(const Source& source);

}  // namespace aieutil::compiled
