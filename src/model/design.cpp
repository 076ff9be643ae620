#include "model/design.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/json_field.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil {
namespace {

bool fits_array(Partition partition, const Geometry& geometry) {
  return partition.width != 0 && partition.first.value + partition.width <= geometry.columns;
}

}  // namespace

std::vector<std::string> CoreDesign::kernels() const {
  std::vector<std::string> names;
  for (const KernelCall& call : calls) add_once(names, call.name);
  return names;
}

std::string fifo_name(std::string name, std::string_view ending) {
  const std::size_t at = name.rfind(ending);
  if (at == std::string::npos || at == 0) return name;
  name.resize(at);
  if (name.ends_with("_cons")) name.resize(name.rfind("_cons"));
  return name;
}

const CoreDesign* Design::core_at(Tile tile) const {
  return find_by(cores, tile, [&](const CoreDesign& core) { return in_array(core.tile); });
}

const CoreProgram* Design::program_at(Tile tile) const {
  const CoreDesign* core = core_at(tile);
  return core != nullptr && core->program ? &*core->program : nullptr;
}

void Design::validate(const JsonField& field) const {
  if (!fits_array(partition, geometry)) field.fail("the partition does not fit the array");
  if (clock && !(clock->value > 0)) field.fail("the clock must be above 0 MHz");
  const auto check_tile = [&](Tile tile, TileKind kind) {
    if (!geometry.contains(tile) || !partition.locate(tile.column) || geometry.kind_of(tile) != kind) {
      field.fail(fmt::format("{} is no {} tile of the partition", to_string(tile), name_of(kind)));
    }
  };
  const auto check_channel = [&](DmaChannel channel, TileKind kind) {
    if (channel.number >= dma_of(geometry.generation, kind).channels) {
      field.fail(fmt::format("no {} tile has the channel {}", name_of(kind), to_string(channel)));
    }
  };
  for (const DesignGraph& graph : graphs) {
    for (const Tile tile : graph.cores) check_tile(tile, TileKind::core);
    for (const IterationWord& word : graph.iteration_words) check_tile(word.memory, TileKind::core);
    for (const Tile tile : graph.dma_tiles) check_tile(tile, TileKind::core);
  }
  for (const DesignKernel& kernel : kernels) {
    check_tile(kernel.tile, TileKind::core);
    for (const Tile tile : kernel.dma_tiles) check_tile(tile, TileKind::core);
  }
  for (const DesignBuffer& buffer : buffers) {
    check_tile(buffer.tile, TileKind::memory);
    for (const DmaChannel channel : buffer.channels) check_channel(channel, TileKind::memory);
  }
  const SwitchRegisters& interface_switch = switch_of(geometry.generation, TileKind::interface);
  for (const DesignPort& port : ports) {
    check_tile(port.tile, TileKind::interface);
    if (port.channel) check_channel(*port.channel, TileKind::interface);
    if (!interface_switch.index_of(port.stream)) field.fail("no interface tile has the port " + to_string(port.stream));
  }
  for (const TraceChannel& trace : trace_channels) {
    check_tile(trace.tile, TileKind::interface);
    check_channel(trace.channel, TileKind::interface);
    if (trace.descriptor >= dma_of(geometry.generation, TileKind::interface).descriptors) {
      field.fail(fmt::format("no interface tile has the buffer descriptor {}", *trace.descriptor));
    }
  }
}

Design bare_design(Geometry geometry, Partition partition) {
  const Board* board = find_board(geometry);
  const std::string name = board == nullptr ? "the array" : std::string(board->name);
  if (!fits_array(partition, geometry)) {
    throw Error("a partition of {} from column {} does not fit {}, which has {}", count_of(partition.width, "column"),
                partition.first.value, name, count_of(geometry.columns, "column"));
  }
  return {.source = name, .geometry = geometry, .partition = partition};
}

std::string name_at(const Design& design, Tile tile) {
  std::vector<std::string> names;
  const auto collect = [&](const auto& items) {
    for (const auto& item : items) {
      if (item.tile == tile) names.push_back(item.name);
    }
  };
  collect(design.kernels);
  collect(design.buffers);
  if (const CoreDesign* core = design.core_at(tile); names.empty() && core != nullptr && core->calls_have_names) {
    constexpr std::size_t most_functions_named = 3;
    names = core->kernels();
    names.resize(std::min(names.size(), most_functions_named));
  }
  return join(names, "+");
}

std::string lock_name(const Design& design, Tile own, unsigned lock) {
  if (design.layouts.size() != 1) return "";
  for (const DeclaredLock& declared : design.layouts.front().locks) {
    if (declared.tile == own && declared.lock == lock) return declared.name;
  }
  return "";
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
