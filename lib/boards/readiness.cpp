#include "boards/readiness.hpp"

#include <algorithm>

namespace aieutil::boards {

Obstacle no_registers(std::string problem, std::string remedy) {
  return {.blocks = {Ability::tile_status, Ability::counters, Ability::trace},
          .problem = std::move(problem),
          .remedy = std::move(remedy)};
}

Obstacle saved_tree_obstacle() {
  return no_registers("--sysroot gives saved files and opens no device",
                      "run this on the board, or make a capture there with 'aieutil record'");
}

const Obstacle* Readiness::obstacle_to(Ability ability) const {
  for (const Obstacle& obstacle : obstacles) {
    if (std::ranges::count(obstacle.blocks, ability) != 0) return &obstacle;
  }
  return nullptr;
}

}  // namespace aieutil::boards
