#pragma once

#include <span>

#include "base/source.hpp"
#include "model/design.hpp"

namespace aieutil::design {

/// Adds what the cores' programs tell, once the design's other files have been read: the functions, lines and buffers
/// of each ELF file and, where no MLIR has said so, what each core calls and which buffers it takes.
/// Throws `Error` for an ELF file that is not of this design.
void add_core_facts(Design& design, std::span<const SharedSource> elf_files);

}  // namespace aieutil::design
