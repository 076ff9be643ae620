#pragma once

#include <vector>

#include "sim/model/tile_array.hpp"

namespace aieutil::sim {

/// The modules that see a channel when `origin` drives it, itself included, going by the block registers.
///
/// Each tile has a west and an east switch: a core tile's two modules, or switches A and B. A signal that travels
/// north or south also spreads sideways; one that travels sideways never turns. A module that drives a channel from
/// that same channel sends it on in all directions.
[[nodiscard]] std::vector<UnitIndex> broadcast_reach(const TileArray& array, Unit origin, unsigned channel);

}  // namespace aieutil::sim
