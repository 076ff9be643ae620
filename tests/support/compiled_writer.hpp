#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "array/compiled_design.hpp"

// Writes the files of a compiled design. support/design_builder.hpp makes their content.

namespace aieutil::testing {

using RegisterWrites = std::vector<compiled::RegisterWrite>;

[[nodiscard]] std::string cdo_bytes(const Geometry& geometry, const RegisterWrites& writes);
/// For Versal it has a boot header, and an image for the programmable logic before the AI Engine's.
[[nodiscard]] std::string pdi_bytes(const Geometry& geometry, const RegisterWrites& writes);
/// As xclbinutil writes it: the file ends 20 bytes before its last block does.
[[nodiscard]] std::string regrouped_pdi_bytes(const Geometry& geometry, const RegisterWrites& writes);

struct XclbinSection {
  std::uint32_t kind = 0;
  std::string bytes;
};
[[nodiscard]] std::string xclbin_bytes(const std::vector<XclbinSection>& sections);
/// Section 32, of Ryzen AI.
[[nodiscard]] XclbinSection partition_section(Partition partition, const std::vector<std::string>& pdis);
/// With every configuration of the design, and no metadata.
[[nodiscard]] std::string xclbin_bytes(const compiled::CompiledDesign& design);

enum class StreamFormat : std::uint8_t { version_0_1, version_1_0, early };
[[nodiscard]] std::string instruction_bytes(const Geometry& geometry, const compiled::InstructionSequence& sequence,
                                            StreamFormat format = StreamFormat::version_0_1);
/// A word to a line.
[[nodiscard]] std::string hexadecimal_lines(std::string_view bytes);

/// Configuration n is `.pdi.<n + 1>`; without any, it is an insts.elf. A sequence's name is "<kernel>:<sequence>".
[[nodiscard]] std::string control_elf_bytes(const compiled::CompiledDesign& design);

struct CoreSymbol {
  std::string name;
  std::uint32_t address = 0;
  /// A function has one, and a buffer none.
  std::uint32_t size = 0;
};
/// `flags` is 2 for AIE-ML and 3 for AIE2P. `line_table` is the content of .debug_line.
[[nodiscard]] std::string core_elf_bytes(std::uint32_t flags, std::span<const std::uint32_t> program,
                                         const std::vector<CoreSymbol>& symbols, std::string line_table = {});

struct CoreLine {
  std::uint32_t address = 0;
  /// Counts `files` from 0.
  unsigned file = 0;
  unsigned line = 0;
};
/// A unit of DWARF `version` with one sequence. A file is a folder and a name.
[[nodiscard]] std::string line_table_bytes(unsigned version,
                                           const std::vector<std::pair<std::string, std::string>>& files,
                                           const std::vector<CoreLine>& lines);

}  // namespace aieutil::testing
