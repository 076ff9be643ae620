#pragma once

// Turns mlir-aie's last MLIR, input_with_addresses.mlir, into the registers that a compiler could make of it, so that
// it can be played like any compiled design. The routes are our own, and a core's program is only its loops and locks.

#include <string>
#include <vector>

#include "array/compiled_design.hpp"
#include "base/source.hpp"

namespace aieutil::lowering {

struct Lowered {
  /// The index of an instruction is its line.
  compiled::CompiledDesign design;
  /// What had to be left out, each as a clause: "line 12 has a loop whose bounds are not constants".
  std::vector<std::string> omissions;
};

[[nodiscard]] Lowered lower_mlir(const SharedSource& text, const Geometry& geometry);

/// Throws `Error` if the design's one instruction stream moves other amounts of data to or from the host than the
/// MLIR's runtime sequence does. Builds that differ only in their sizes have the same configuration, so only this tells
/// them apart.
void require_same_transfers(const SharedSource& text, const compiled::CompiledDesign& design);

}  // namespace aieutil::lowering
