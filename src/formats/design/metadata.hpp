#pragma once

#include <optional>

#include "base/json_field.hpp"
#include "model/design.hpp"

namespace aieutil::design {

/// Reads the compiler's metadata, schemas 1 to 3. The arguments are those of `read_design`.
[[nodiscard]] Design read_metadata(const JsonField& document, std::optional<Partition> placed,
                                   std::optional<Geometry> board);

/// Where a design is. From Strix on, an NPU gives every context all its columns, however few the design has.
[[nodiscard]] Partition own_columns(const Geometry& geometry, std::optional<Partition> placed, Partition compiled);

}  // namespace aieutil::design
