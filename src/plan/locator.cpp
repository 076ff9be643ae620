#include "plan/locator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "plan/recipe.hpp"

namespace aieutil::plan {
namespace {

void sort_unique(std::vector<Tile>& tiles) {
  std::ranges::sort(tiles);
  tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
}

/// Derives `tiles` from the buffers and ports, and takes the cores out of `dma_tiles`.
Found completed(Found found) {
  for (const DesignBuffer* buffer : found.buffers) found.tiles.push_back(buffer->tile);
  for (const DesignPort* port : found.ports) found.tiles.push_back(port->tile);
  sort_unique(found.tiles);
  sort_unique(found.dma_tiles);
  std::erase_if(found.dma_tiles, [&](Tile tile) { return std::ranges::binary_search(found.tiles, tile); });
  return found;
}

void add_graph(Found& found, const DesignGraph& graph) {
  found.tiles.insert(found.tiles.end(), graph.cores.begin(), graph.cores.end());
  found.dma_tiles.insert(found.dma_tiles.end(), graph.dma_tiles.begin(), graph.dma_tiles.end());
}

/// Where memory is within reach, channels 0 and 1 are taken to be the DMA's. All others are streams to the PL.
std::vector<DesignPort> possible_ports(const Design& design) {
  const Geometry& geometry = design.geometry;
  const SwitchRegisters& interface_switch = switch_of(geometry.generation, TileKind::interface);
  std::vector<DesignPort> ports;
  for (std::uint8_t column = 0; column < design.partition.width; ++column) {
    const Tile tile{.column = design.partition.place(PartitionColumn{column})};
    for (const Direction direction : {Direction::input, Direction::output}) {
      const PortRole role = direction == Direction::input ? PortRole::slave : PortRole::master;
      const auto count = static_cast<std::uint8_t>(interface_switch.count(role, PortKind::south));
      for (std::uint8_t number = 0; number < count; ++number) {
        DesignPort port{.direction = direction, .tile = tile, .stream = {role, PortKind::south, number}};
        if (geometry.reaches_memory(tile.column) &&
            number < dma_of(geometry.generation, TileKind::interface).channels) {
          port.type = PortType::gmio;
          port.channel = DmaChannel{.direction = dma_direction(Module::interface, direction), .number = number};
          port.stream = port_of(geometry.generation, TileKind::interface, *port.channel);
        }
        if (port.channel || geometry.platform == Platform::versal) ports.push_back(port);
      }
    }
  }
  return ports;
}

}  // namespace

Locator::Locator(const Design& design, Diagnostics& diagnostics)
    : design_(design), diagnostics_(diagnostics), possible_ports_(possible_ports(design)) {
  std::set<std::string_view> seen;
  const auto add_path = [&](std::string_view path) {
    if (!seen.insert(path).second) return;
    graph_names_.add(graph_paths_.size(), path);
    graph_paths_.push_back(path);
  };
  for (const DesignGraph& graph : design.graphs) add_path(graph.name);
  for (std::size_t at = 0; at < design.kernels.size(); ++at) {
    add_path(design.kernels[at].graph);
    kernel_names_.add(at, design.kernels[at].function);
  }
  for (std::size_t at = 0; at < design.buffers.size(); ++at) {
    add_path(design.buffers[at].graph);
    buffer_names_.add(at, design.buffers[at].full_name);
  }
  for (std::size_t at = 0; at < design.ports.size(); ++at) {
    add_path(design.ports[at].graph);
    port_names_.add(at, design.ports[at].name);
    port_names_.add(at, design.ports[at].logical_name);
  }
}

std::optional<Found> Locator::find(const Place& place, const Phrase& written, TileKind kind, Purpose purpose) {
  if (place.graph || place.item) return by_name(place, kind, purpose);
  if (place.scope != Scope::range && place.scope != Scope::single_tile) {
    return in_box({.low = {}, .high = tile_at(UINT8_MAX, UINT8_MAX)}, kind, /*by_number=*/false);
  }
  const std::optional<TileRange> box = box_of(place, written, kind);
  if (!box) return std::nullopt;
  return in_box(*box, kind, /*by_number=*/true);
}

std::optional<TileRange> Locator::box_of(const Place& place, const Phrase& written, TileKind kind) const {
  const Geometry& geometry = design_.geometry;
  const Partition partition = design_.partition;
  const unsigned first_row = geometry.absolute_row(kind, RelativeRow{0}).value_or(AbsoluteRow{}).value;
  const unsigned rows =
      kind == TileKind::core ? geometry.rows - first_row : std::max<unsigned>(geometry.memory_rows, 1);
  const std::uint64_t last_row = place.high.row.value_or(kind == TileKind::memory ? rows - 1 : 0);
  if (place.high.column >= partition.width) {
    const std::string origin =
        partition.first.value == 0 ? "" : fmt::format(", counted from array column {}", partition.first.value);
    diagnostics_.error(
        written.at, fmt::format("in {}: column {} is outside the {}, which has columns 0 to {}{}", quote(written.text),
                                place.high.column, partition.width == geometry.columns ? "array" : "design's partition",
                                partition.width - 1, origin));
    return std::nullopt;
  }
  if (last_row >= rows) {
    diagnostics_.error(written.at,
                       fmt::format("in {0}: row {1} is outside the array, whose {2} tiles have rows 0 to {3}; "
                                   "a selector counts from the lowest {2} tile, which reports call row {4}",
                                   quote(written.text), last_row, name_of(kind), rows - 1, first_row));
    return std::nullopt;
  }
  const auto corner = [&](std::uint64_t column, std::uint64_t row) {
    return tile_at(partition.first.value + static_cast<unsigned>(column), first_row + static_cast<unsigned>(row));
  };
  return TileRange{.low = corner(place.low.column, place.low.row.value_or(0)),
                   .high = corner(place.high.column, last_row)};
}

Found Locator::in_box(TileRange box, TileKind kind, bool by_number) const {
  // Metadata without a tile mapping lists no memory tiles, and often no ports, so their coordinates cannot be checked.
  const bool untold = design_.lacks_tile_mapping &&
                      (kind == TileKind::memory || (kind == TileKind::interface && design_.ports.empty()));
  if (!design_.has_metadata || (untold && by_number)) return every_tile(box, kind);
  Found found;
  if (kind == TileKind::core) {
    for (const DesignGraph& graph : design_.graphs) add_graph(found, graph);
    for (const DesignKernel& kernel : design_.kernels) found.tiles.push_back(kernel.tile);
    for (std::vector<Tile>* tiles : {&found.tiles, &found.dma_tiles}) {
      std::erase_if(*tiles, [&](Tile tile) { return !box.contains(tile); });
    }
  }
  for (const DesignBuffer& buffer : design_.buffers) {
    if (kind == TileKind::memory && box.contains(buffer.tile)) found.buffers.push_back(&buffer);
  }
  for (const DesignPort& port : design_.ports) {
    if (kind == TileKind::interface && box.contains(port.tile)) found.ports.push_back(&port);
  }
  return completed(std::move(found));
}

Found Locator::every_tile(TileRange box, TileKind kind) const {
  Found found{.assumed = true};
  for (const Tile tile : design_.geometry.tiles(design_.partition)) {
    if (box.contains(tile) && design_.geometry.kind_of(tile) == kind) found.tiles.push_back(tile);
  }
  for (const DesignPort& port : possible_ports_) {
    if (kind == TileKind::interface && box.contains(port.tile)) found.ports.push_back(&port);
  }
  return found;
}

std::optional<Locator::Graphs> Locator::graphs_of(const Place& place, Pieces pieces) {
  if (!place.graph) return Graphs(graph_paths_.begin(), graph_paths_.end());
  const auto any = [](std::size_t /*item*/) { return true; };
  Graphs graphs;
  for (const std::size_t at : graph_names_.find(*place.graph, pieces, any, "", diagnostics_)) {
    graphs.insert(graph_paths_[at]);
  }
  return graphs.empty() ? std::nullopt : std::optional(graphs);
}

template <typename Item>
std::optional<std::vector<const Item*>> Locator::items_of(const Place& place, const Graphs& graphs,
                                                          const std::vector<Item>& items, NameIndex& index,
                                                          Pieces pieces) {
  const auto admits = [&](std::size_t at) { return items[at].graph.empty() || graphs.contains(items[at].graph); };
  std::vector<const Item*> chosen;
  if (!place.item) {
    for (std::size_t at = 0; at < items.size(); ++at) {
      if (admits(at)) chosen.push_back(&items[at]);
    }
    return chosen;
  }
  const std::string where = place.graph ? " in graph " + quote(place.graph->text) : "";
  for (const std::size_t at : index.find(*place.item, pieces, admits, where, diagnostics_))
    chosen.push_back(&items[at]);
  return chosen.empty() ? std::nullopt : std::optional(chosen);
}

std::optional<Found> Locator::by_name(const Place& place, TileKind kind, Purpose purpose) {
  if (!design_.has_metadata || (design_.lacks_tile_mapping && place.item && kind != TileKind::interface)) {
    const Phrase& name = place.item ? *place.item : *place.graph;
    diagnostics_.error(name.at, fmt::format("cannot find {}: {} has no {}; use 'all', or select tiles by number",
                                            quote(name.text), design_.source,
                                            design_.has_metadata ? "names of kernels and buffers" : "design metadata"));
    return std::nullopt;
  }
  const bool whole_names_only =
      kind == TileKind::core ? !place.item : kind == TileKind::interface && purpose == Purpose::profile;
  const std::optional<Graphs> graphs = graphs_of(place, whole_names_only ? Pieces::refused : Pieces::taken);
  if (!graphs) return std::nullopt;
  if (kind == TileKind::memory) {
    const auto buffers = items_of(place, *graphs, design_.buffers, buffer_names_, Pieces::taken);
    return buffers ? std::optional(completed({.buffers = *buffers})) : std::nullopt;
  }
  if (kind == TileKind::interface) {
    const auto ports = items_of(place, *graphs, design_.ports, port_names_, Pieces::refused);
    return ports ? std::optional(completed({.ports = *ports})) : std::nullopt;
  }
  const auto kernels = items_of(place, *graphs, design_.kernels, kernel_names_, Pieces::refused);
  if (!kernels) return std::nullopt;
  Found found;
  for (const DesignKernel* kernel : *kernels)
    add_graph(found, {.cores = {kernel->tile}, .dma_tiles = kernel->dma_tiles});
  for (const DesignGraph& graph : design_.graphs) {
    if (!place.item && graphs->contains(graph.name)) add_graph(found, graph);
  }
  return completed(std::move(found));
}

}  // namespace aieutil::plan
