#pragma once

// What the ELF file of one core says: its code, its functions and lines, and the buffers that it can reach.

#include <string>
#include <vector>

#include "formats/compiled/elf.hpp"
#include "model/core_program.hpp"
#include "model/design.hpp"

namespace aieutil::compiled {

/// Its functions and lines. Throws `Error`, with the offset, for a damaged file.
[[nodiscard]] CoreProgram read_core_program(const Elf& elf);

/// Program memory as the file would leave it.
[[nodiscard]] std::vector<std::uint32_t> code_of(const Elf& elf);

/// Its data symbols, in the memories of `core` and of the neighbours that it reaches, but for the compiler's own.
[[nodiscard]] std::vector<BufferName> buffers_of(const Elf& elf, const Geometry& geometry, Tile core);

/// A C++ symbol as its source spells it, without result and parameters: "fir<16>". Any other is left as it is.
[[nodiscard]] std::string plain_name(std::string_view symbol);

/// Fills in `lines` and `files` from the file's DWARF line table, of version 2 to 5, if it has one. Where a bundle
/// holds operations of several lines, one of the user's own files is preferred to the compiler's headers.
void read_line_table(const Elf& elf, CoreProgram& program);

}  // namespace aieutil::compiled
