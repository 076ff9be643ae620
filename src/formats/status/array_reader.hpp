#pragma once

// From registers to snapshots and routes, whether a device holds the registers or a file.

#include <functional>

#include "array/register_access.hpp"
#include "model/routes.hpp"
#include "model/snapshot.hpp"

namespace aieutil::status {

using IsGated = std::function<bool(Tile)>;

/// The tiles of the design's partition. A register that is refused stays unknown.
[[nodiscard]] ArraySnapshot read_snapshot(RegisterAccess& registers, const Design& design, const IsGated& is_gated);
[[nodiscard]] Routes read_routes(RegisterAccess& registers, const Design& design, const IsGated& is_gated);

}  // namespace aieutil::status
