#include "analysis/diagnosis/dataflow.hpp"

#include <fmt/core.h>

#include "model/activity.hpp"

namespace aieutil::diagnosis {
namespace {

std::string place_name(std::string_view what, Tile tile) { return fmt::format("{}{}", what, to_string(tile)); }

template <typename Key>
std::optional<StageIndex> stage_for(const std::map<Key, StageIndex>& stages, const Key& key) {
  const auto found = stages.find(key);
  return found == stages.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::string to_string(const Stage& stage) {
  const std::string place = to_string(stage.tile);
  if (stage.name.ends_with(place)) return stage.name;
  return fmt::format("{}{} {} {}", name_of(stage.kind), stage.is_port() ? " port" : "", stage.name, place);
}

std::string kernel_name(const Design& design, Tile tile) {
  const std::string name = name_at(design, tile);
  return name.empty() ? place_name("core", tile) : name;
}

std::array<Tile, 4> tiles_around(Tile tile) {
  const unsigned column = tile.column.value;
  const unsigned row = tile.row.value;
  return {tile_at(column, row - 1), tile_at(column - 1, row), tile_at(column, row + 1), tile_at(column + 1, row)};
}

Stage unnamed_port(TilePort end) {
  const StageKind kind = end.port.role == PortRole::slave ? StageKind::input : StageKind::output;
  return {.kind = kind,
          .name = fmt::format("{}{}{}", name_of(kind), end.port.number, to_string(end.tile)),
          .tile = end.tile,
          .stream = end.port};
}

std::vector<Stage> port_stages(const Design& design, const status::Routes& routes) {
  std::vector<Stage> ports;
  std::map<TilePort, const DesignPort*> named;
  for (const DesignPort& port : design.ports) named.try_emplace({port.tile, port.stream}, &port);
  for (const TilePort end : interface_ports(design, routes)) {
    ports.push_back(unnamed_port(end));
    const auto port = named.find(end);
    if (port == named.end()) continue;
    ports.back().kind = port->second->direction == Direction::input ? StageKind::input : StageKind::output;
    ports.back().name = port->second->name;
  }
  return ports;
}

Dataflow::Dataflow(const Design& design, const status::Routes& routes, const std::set<Tile>& cores) {
  const auto add_kernel = [&](Tile tile) {
    if (!kernels_.contains(tile)) kernels_[tile] = add({.name = kernel_name(design, tile), .tile = tile});
  };
  for (const DesignKernel& kernel : design.kernels) add_kernel(kernel.tile);
  for (const DesignGraph& graph : design.graphs) {
    for (const Tile tile : graph.cores) add_kernel(tile);
  }
  for (const Tile tile : cores) add_kernel(tile);
  for (const DesignBuffer& buffer : design.buffers) {
    const StageIndex index = add({.kind = StageKind::buffer, .name = buffer.name, .tile = buffer.tile});
    for (const DmaChannel channel : buffer.channels) owners_[{buffer.tile, dma_port(channel)}] = index;
  }
  for (const Stage& port : port_stages(design, routes)) owners_[{port.tile, port.stream}] = add(port);
  for (const status::Connection& stream : routes.connections) {
    const Link link{.from = claim(design, stream.from), .to = claim(design, stream.to), .stream = stream};
    outgoing_[link.from].push_back(link);
    incoming_[link.to].push_back(link);
  }
}

StageIndex Dataflow::add(Stage stage) {
  stages_.push_back(std::move(stage));
  outgoing_.emplace_back();
  incoming_.emplace_back();
  return stages_.size() - 1;
}

StageIndex Dataflow::claim(const Design& design, TilePort end) {
  if (const std::optional<StageIndex> known = owner_of(end)) return *known;
  std::optional<StageIndex> owner = kernel_at(end.tile);
  if (!owner && design.geometry.kind_of(end.tile) == TileKind::core) {
    // The DMA of a tile without a kernel works for a neighbour, which is known if only one can reach that memory.
    std::vector<StageIndex> users;
    for (const Tile core : status::cores_reaching(design.geometry, end.tile)) {
      if (const std::optional<StageIndex> kernel = kernel_at(core)) users.push_back(*kernel);
    }
    if (users.size() == 1) owner = users.front();
  }
  if (!owner) owner = stage_for(unnamed_buffers_, end.tile);
  if (!owner) {
    owner = add({.kind = StageKind::buffer, .name = place_name("memory", end.tile), .tile = end.tile});
    unnamed_buffers_[end.tile] = *owner;
  }
  return owners_[end] = *owner;
}

std::optional<StageIndex> Dataflow::kernel_at(Tile tile) const { return stage_for(kernels_, tile); }

std::optional<StageIndex> Dataflow::owner_of(TilePort end) const { return stage_for(owners_, end); }

std::vector<StageIndex> Dataflow::neighbours_of(StageIndex kernel) const {
  std::vector<StageIndex> neighbours;
  for (const Tile tile : tiles_around(stages_.at(kernel).tile)) {
    if (const std::optional<StageIndex> found = kernel_at(tile)) neighbours.push_back(*found);
  }
  return neighbours;
}

}  // namespace aieutil::diagnosis
