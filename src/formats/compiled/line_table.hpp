#pragma once

#include "formats/compiled/elf.hpp"
#include "model/core_program.hpp"

namespace aieutil::compiled {

/// Fills in `lines` and `files` from the file's DWARF line table, of version 2 to 5, if it has one. Where a bundle
/// holds operations of several lines, one of the user's own files is preferred to the compiler's headers.
void read_line_table(const Elf& elf, CoreProgram& program);

}  // namespace aieutil::compiled
