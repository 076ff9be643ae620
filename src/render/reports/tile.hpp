#pragma once

#include "analysis/status/tile_status.hpp"
#include "render/writers/section.hpp"

namespace aieutil::status {

/// xbutil's own keys alone, or with ours beside them.
enum class Keys : std::uint8_t { xbutil, all };

/// The lines under a `Core [ 0]` or `Tile[ 0]` heading.
void print_tile(const TileStatus& tile, Page& page);
[[nodiscard]] Json tile_json(const TileStatus& tile, Keys keys);

// The words and figures that all its forms share.

/// xbutil's order.
inline constexpr std::array listed_directions{DmaDirection::mm2s, DmaDirection::s2mm};

[[nodiscard]] std::string_view queue_status_text(const ChannelView& view);

}  // namespace aieutil::status
