#pragma once

#include "analysis/status/tile_status.hpp"
#include "render/writers/section.hpp"

namespace aieutil::status {

/// xbutil's own keys alone, or with ours beside them.
enum class Keys : std::uint8_t { xbutil, all };

/// The lines under a `Core [ 0]` or `Tile[ 0]` heading.
void print_tile(const TileStatus& tile, Page& page);
[[nodiscard]] Json tile_json(const TileStatus& tile, Keys keys);

}  // namespace aieutil::status
