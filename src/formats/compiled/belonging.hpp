#pragma once

#include <optional>
#include <string>

#include "array/register_image.hpp"
#include "formats/compiled/elf.hpp"

// Whether a file is of the same build as a configuration.

namespace aieutil::compiled {

/// Why `sequence` cannot be of the design, as words that follow "it"; nothing if it may be. It must stay within the
/// design's columns, and each host channel that it needs must lead into the switches. Two builds that differ only in
/// their sizes pass this.
[[nodiscard]] std::optional<std::string> foreign_instruction(const CompiledDesign& design,
                                                             const InstructionSequence& sequence);

/// From "core_0_2.elf", "main_core_0_2.elf", or Vitis's "24_0", whose rows count from the first row of cores.
[[nodiscard]] std::optional<Tile> tile_of_core_file(const std::string& path, const Geometry& geometry);

/// Whether the file has code, and all of it is in the tile's program memory.
[[nodiscard]] bool is_program_of(const Elf& elf, const RegisterImage& image, Tile tile);

}  // namespace aieutil::compiled
