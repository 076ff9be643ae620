#pragma once

#include <optional>
#include <set>
#include <vector>

#include "model/design.hpp"
#include "plan/ini/selector.hpp"
#include "plan/name_index.hpp"

namespace aieutil::plan {

/// The tiles, buffers and ports of one tile kind that a selector's graph, kernel or coordinates refer to.
struct Found {
  /// In order, each once. Of core tiles, these are the ones whose core runs.
  std::vector<Tile> tiles;
  /// Core tiles of which only the DMA is used.
  std::vector<Tile> dma_tiles;
  /// In the compiler's order.
  std::vector<const DesignBuffer*> buffers;
  std::vector<const DesignPort*> ports;
  /// The design does not list its tiles, so all tiles in the range were taken, with every port that they could have.
  bool assumed = false;
};

/// Turns the places that selectors name into a design's tiles, buffers and ports.
class Locator {
 public:
  /// The design must outlive it and all that it finds.
  Locator(const Design& design, Diagnostics& diagnostics);

  /// Nothing, after an error, for an unknown name or a tile outside the array.
  [[nodiscard]] std::optional<Found> find(const Place& place, const Phrase& written, TileKind kind, Purpose purpose);

 private:
  using Graphs = std::set<std::string_view>;

  [[nodiscard]] std::optional<TileRange> box_of(const Place& place, const Phrase& written, TileKind kind) const;
  [[nodiscard]] Found in_box(TileRange box, TileKind kind, bool by_number) const;
  [[nodiscard]] Found every_tile(TileRange box, TileKind kind) const;
  [[nodiscard]] std::optional<Found> by_name(const Place& place, TileKind kind, Purpose purpose);
  [[nodiscard]] std::optional<Graphs> graphs_of(const Place& place, Pieces pieces);
  /// The items that the place names, or all of its graphs' if it says `all`. Nothing after an error.
  template <typename Item>
  [[nodiscard]] std::optional<std::vector<const Item*>> items_of(const Place& place, const Graphs& graphs,
                                                                 const std::vector<Item>& items, NameIndex& index,
                                                                 Pieces pieces);

  const Design& design_;
  Diagnostics& diagnostics_;
  std::vector<std::string_view> graph_paths_;
  NameIndex graph_names_{"graph"};
  NameIndex kernel_names_{"kernel"};
  NameIndex buffer_names_{"buffer"};
  NameIndex port_names_{"port"};
  std::vector<DesignPort> possible_ports_;
};

/// The number that a selector's channel is compared with: a GMIO's DMA channel, or a PLIO's stream.
[[nodiscard]] inline std::uint8_t channel_number(const DesignPort& port) {
  return port.channel ? port.channel->number : port.stream.number;
}

}  // namespace aieutil::plan
