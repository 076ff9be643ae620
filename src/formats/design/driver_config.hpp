#pragma once

#include <optional>

#include "arch/geometry.hpp"
#include "base/json_field.hpp"

namespace aieutil::design {

/// The array that a `driver_config` describes. It is an error if `board` is another.
[[nodiscard]] Geometry read_geometry(const JsonField& config, std::optional<Geometry> board);
/// The first place that it allows the design.
[[nodiscard]] Partition read_partition(const JsonField& config, const Geometry& geometry);

}  // namespace aieutil::design
