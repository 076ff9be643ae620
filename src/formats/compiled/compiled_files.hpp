#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "array/compiled_design.hpp"
#include "base/source.hpp"

namespace aieutil::compiled {

enum class FileKind : std::uint8_t { other, xclbin, pdi, cdo, instructions, control_elf, core_elf };

/// From the content.
[[nodiscard]] FileKind kind_of_file(const SharedSource& source);

/// Reads the files of one build, in any order. Files of another kind are passed over, and a core's ELF file gives only
/// its generation. `array` is the one that the design is for, if the caller knows.
/// Throws `Error` for a damaged file, and for files that are for different arrays or configure it differently.
[[nodiscard]] CompiledDesign read_compiled_design(std::span<const SharedSource> sources,
                                                  std::optional<Geometry> array = {});

/// Whether every register that `part` sets whole ends with the same value in `whole`.
[[nodiscard]] bool is_part_of(const Configuration& part, const Configuration& whole);

}  // namespace aieutil::compiled
