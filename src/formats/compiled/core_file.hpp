#pragma once

// What the ELF file of one core says: its code, its functions and lines, and the buffers that it can reach.

#include <string>
#include <vector>

#include "formats/compiled/elf.hpp"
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

}  // namespace aieutil::compiled
