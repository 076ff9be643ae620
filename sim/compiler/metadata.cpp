#include "base/json.hpp"
#include "sim/compiler/steps.hpp"

namespace aieutil::sim {
namespace {

constexpr std::uint64_t array_base_address = 0x200'0000'0000;

Json driver_config(const Geometry& geometry) {
  Json config = Json::object({{"hw_gen", geometry.family().hw_gen},
                              {"base_address", array_base_address},
                              {"column_shift", geometry.column_shift()},
                              {"row_shift", geometry.row_shift()},
                              {"num_rows", geometry.rows},
                              {"num_columns", geometry.columns},
                              {"shim_row", 0},
                              {"mem_tile_row_start", geometry.memory_rows == 0 ? 0 : 1},
                              {"mem_tile_num_rows", geometry.memory_rows},
                              {"aie_tile_row_start", geometry.memory_rows + 1},
                              {"aie_tile_num_rows", geometry.rows - geometry.memory_rows - 1}});
  config["partition_num_cols"] = geometry.columns;
  config["partition_overlay_start_cols"] = Json::array({0});
  return config;
}

/// Two parallel arrays, "<prefix>_columns" and "<prefix>_rows".
void set_tiles(Json& graph, const std::string& prefix, const Geometry& geometry, const std::set<Tile>& tiles) {
  Json columns = Json::array();
  Json rows = Json::array();
  for (const Tile tile : tiles) {
    columns.push_back(tile.column.value);
    rows.push_back(geometry.relative_row(tile.row).value);
  }
  graph[prefix + "_columns"] = std::move(columns);
  graph[prefix + "_rows"] = std::move(rows);
}

void set_graphs(Json& metadata, const Workload& workload) {
  const Geometry& geometry = workload.board->geometry;
  std::set<Tile> cores;
  std::set<Tile> dma_tiles;
  for (const Kernel& kernel : workload.kernels) cores.insert(kernel.tile);
  for (const Edge& edge : workload.edges) {
    for (const Node node : {edge.from, edge.to}) {
      if (edge.via == Via::dma && node.kind == NodeKind::kernel) dma_tiles.insert(workload.tile_of(node));
    }
  }
  Json graph = Json::object({{"id", 0}, {"name", workload.graph}});
  set_tiles(graph, "core", geometry, cores);
  Json with_iterations = graph;
  set_tiles(with_iterations, "iteration_memory", geometry, cores);
  with_iterations["iteration_memory_addresses"] = std::vector<int>(cores.size(), 4);
  metadata["graphs"] = Json::object({{"graph0", with_iterations}});
  set_tiles(graph, "dma", geometry, dma_tiles);
  metadata["EventGraphs"] = Json::object({{"graph0", graph}});
}

Json mapping_entry(const Workload& workload, std::string_view kind, Tile tile, const Json& more) {
  Json entry = Json::object({{"graph", workload.graph},
                             {"tile", kind},
                             {"column", tile.column.value},
                             {"row", workload.board->geometry.relative_row(tile.row).value}});
  entry.update(more);
  return entry;
}

Json buffer_channels(const Buffer& buffer, const std::vector<BufferEnd>& ends) {
  Json channels = Json::object();
  std::array<unsigned, 2> ports{};
  for (const BufferEnd& end : ends) {
    const DmaDirection direction = end.channel.direction;
    channels[fmt::format("{}.{}[{}]", buffer.name, direction == DmaDirection::s2mm ? "in" : "out",
                         ports.at(static_cast<std::size_t>(direction))++)] =
        Json::object({{"channel", end.channel.number}, {"direction", name_of(direction)}});
  }
  return channels;
}

Json tile_mapping(const Workload& workload, const Bindings& bindings) {
  Json kernels = Json::array();
  for (const Kernel& kernel : workload.kernels) {
    kernels.push_back(
        mapping_entry(workload, "aie", kernel.tile, {{"schedule", 0}, {"function", kernel.name + "." + kernel.name}}));
  }
  Json buffers = Json::array();
  for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
    const Buffer& buffer = workload.buffers[index];
    buffers.push_back(mapping_entry(
        workload, "memory", buffer.tile,
        {{"bufferName", buffer.name}, {"dmaChannels", buffer_channels(buffer, bindings.buffers[index])}}));
  }
  return Json::object(
      {{"AIEKernelToTileMapping", std::move(kernels)}, {"SharedBufferToTileMapping", std::move(buffers)}});
}

/// Adds a member "<kind><n>" to a collection of ports.
void add_port_entry(Json& ports, const std::string& name, const std::string& logical_name, const PortBinding& binding) {
  const bool is_output = binding.port.port.role == PortRole::master;
  Json entry = Json::object({{"id", ports.size()},
                             {"name", name},
                             {"logical_name", logical_name},
                             {"shim_column", binding.port.tile.column.value},
                             {binding.channel ? "type" : "slaveOrMaster", is_output ? 1 : 0},
                             {"stream_id", binding.port.port.number}});
  if (binding.channel) {
    entry["channel_number"] = binding.channel->number + (is_output ? 0 : 2);
    entry["burst_length_in_16byte"] = 4;
  }
  ports.emplace(fmt::format("{}{}", binding.channel ? "gmio" : "plio", ports.size()), std::move(entry));
}

void set_ports(Json& metadata, const Workload& workload, const Bindings& bindings) {
  Json plios = Json::object();
  Json gmios = Json::object();
  Json traces = Json::object();
  for (std::size_t index = 0; index < workload.ports.size(); ++index) {
    const Port& port = workload.ports[index];
    add_port_entry(port.type == PortType::plio ? plios : gmios, workload.graph + "." + port.name, port.name,
                   bindings.ports[index]);
  }
  for (const TileChannel& stream : bindings.trace_streams) {
    const std::string name = fmt::format("event_trace{}", traces.size());
    add_port_entry(
        traces, "traceGraph." + name, name,
        {.port = {stream.tile, port_of(workload.board->geometry.generation, TileKind::interface, stream.channel)},
         .channel = stream.channel});
  }
  metadata["PLIOs"] = std::move(plios);
  metadata["GMIOs"] = std::move(gmios);
  metadata["TraceGMIOs"] = std::move(traces);
}

}  // namespace

std::string write_metadata(const Workload& workload, const Bindings& bindings) {
  Json metadata = Json::object({
      {"driver_config", driver_config(workload.board->geometry)},
      {"aiecompiler_options", Json::object({{"broadcast_enable_core", false},
                                            {"graph_iterator_event", true},
                                            {"event_trace", workload.event_trace ? "runtime" : "none"}})},
      {"TileMapping", tile_mapping(workload, bindings)},
      {"DeviceData", Json::object({{"AIEBaseAddress", fmt::format("{:#x}", array_base_address)},
                                   {"AIEFrequency", workload.clock.value}})},
  });
  set_graphs(metadata, workload);
  set_ports(metadata, workload, bindings);
  return dump_json(Json::object({{"schema_version", Json::object({{"major", "1"}, {"minor", "0"}, {"patch", "0"}})},
                                 {"aie_metadata", std::move(metadata)}}));
}

}  // namespace aieutil::sim
