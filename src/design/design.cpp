#include "design/design.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace aieutil {

std::string name_at(const Design& design, Tile tile) {
  std::vector<std::string> names;
  const auto collect = [&](const auto& items) {
    for (const auto& item : items) {
      if (item.tile == tile) names.push_back(item.name);
    }
  };
  collect(design.kernels);
  collect(design.buffers);
  return join(names, "+");
}

std::vector<Tile> tiles_of(const Design& design) {
  std::vector<Tile> tiles;
  for (const DesignGraph& graph : design.graphs) {
    tiles.insert(tiles.end(), graph.cores.begin(), graph.cores.end());
    tiles.insert(tiles.end(), graph.dma_tiles.begin(), graph.dma_tiles.end());
  }
  for (const DesignKernel& kernel : design.kernels) tiles.push_back(kernel.tile);
  for (const DesignBuffer& buffer : design.buffers) tiles.push_back(buffer.tile);
  for (const DesignPort& port : design.ports) tiles.push_back(port.tile);
  std::ranges::sort(tiles);
  tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
  return tiles;
}

}  // namespace aieutil
