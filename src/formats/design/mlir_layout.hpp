#pragma once

#include <string>

#include "formats/design/mlir_cores.hpp"
#include "model/design.hpp"

namespace aieutil::design {

/// Adds what the operation declares, if it is a lock, a buffer, a descriptor, a flow, an object FIFO or a core.
void take_declaration(const MlirOperation& operation, const MlirValues& values, DeclaredLayout& layout);

/// Ties each of the design's layouts to the configuration that was compiled from it. Throws `Error` if there are both
/// and none fits; `mlir` and `binary` name their files.
void tie_layouts(Design& design, const std::string& mlir, const std::string& binary);

}  // namespace aieutil::design
