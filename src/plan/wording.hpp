#pragma once

// Lists for messages. Each names a few and counts the rest.

#include <span>
#include <string>

#include "model/design.hpp"
#include "plan/ini/selector.hpp"

namespace aieutil::plan {

/// "(10,3), (10,4)".
[[nodiscard]] std::string list_tiles(std::span<const Tile> tiles);
/// As a selector would name them: "{10,0}, {10,1}", or the columns of interface tiles.
[[nodiscard]] std::string list_selector_tiles(std::span<const Tile> tiles, const Design& design);
/// "in (input PLIO, column 10, channel 0)".
[[nodiscard]] std::string list_ports(std::span<const DesignPort* const> ports);
/// "'all:stalls' of line 4".
[[nodiscard]] std::string cite(const Phrase& phrase);

}  // namespace aieutil::plan
