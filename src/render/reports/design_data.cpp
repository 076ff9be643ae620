#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "render/reports/design.hpp"

namespace aieutil::overview {
namespace {

/// The place first, then `rest`.
Json placed(Tile tile, const Json& rest) {
  Json json = to_json(tile);
  json.update(rest);
  return json;
}

Json end_json(const FlowEnd& end) {
  return placed(end.tile, Json::object({{"port", port_name(end.port)},
                                        {"channel", end.channel},
                                        {"kind", name_of(end.kind)},
                                        {"buffers", end.buffers ? Json(end.buffers->count) : Json()},
                                        {"buffer_bytes", end.buffers ? Json(end.buffers->bytes) : Json()}}));
}

Json flow_json(const Flow& flow) {
  return Json::object({{"source", end_json(flow.source)},
                       {"destination", end_json(flow.destination)},
                       {"packet_id", flow.packet_id},
                       {"name", text_or_null(flow.name)},
                       {"bytes", flow.bytes},
                       {"route", to_json(flow.route)}});
}

Json shared_fifo_json(const SharedFifo& fifo) {
  return Json::object({{"producer", to_json(fifo.producer)},
                       {"consumer", to_json(fifo.consumer)},
                       {"name", text_or_null(fifo.name)},
                       {"buffers", fifo.buffers}});
}

Json design_lock_json(const Lock& lock) {
  return placed(lock.tile,
                Json::object({{"lock", lock.lock}, {"initial", lock.initial}, {"name", text_or_null(lock.name)}}));
}

Json lock_use_json(const std::optional<LockUse>& use) {
  return use ? placed(use->tile, Json::object({{"lock", use->lock}, {"value", use->value}})) : Json();
}

Json descriptor_json(const BufferDescriptor& descriptor) {
  return placed(descriptor.tile, Json::object({{"id", descriptor.id},
                                               {"address", descriptor.address},
                                               {"bytes", descriptor.bytes},
                                               {"acquire", lock_use_json(descriptor.acquire)},
                                               {"release", lock_use_json(descriptor.release)},
                                               {"next", descriptor.next},
                                               {"complete", descriptor.is_whole},
                                               {"name", text_or_null(descriptor.name)}}));
}

Json sides_json(CascadeSides sides) {
  return Json::object({{"input", port_name(sides.input)}, {"output", port_name(sides.output)}});
}

Json cascade_json(const Cascade& cascade) {
  return Json::object({{"source", to_json(cascade.source)}, {"destination", to_json(cascade.destination)}});
}

Json design_core_json(const Core& core) {
  return placed(core.tile, Json::object({{"name", text_or_null(core.name)},
                                         {"program_bytes", core.program_bytes},
                                         {"enabled", core.is_enabled},
                                         {"cascade", core.cascade ? sides_json(*core.cascade) : Json()},
                                         {"functions", to_json(core.functions)}}));
}

Json share_json(Share share) { return Json::object({{"used", share.used}, {"capacity", share.capacity}}); }

Json tile_use_json(const TileUse& use) {
  return placed(use.tile, Json::object({{"kind", name_of(use.kind)},
                                        {"buffer_bytes", share_json(use.memory_bytes)},
                                        {"locks", share_json(use.locks)},
                                        {"descriptors", share_json(use.descriptors)},
                                        {"program_bytes", share_json(use.program_bytes)}}));
}

Json setup_json(const Setup& setup) {
  return Json::object({{"configuration", setup.name},
                       {"flows", json_list(setup.flows, flow_json)},
                       {"shared_fifos", json_list(setup.shared_fifos, shared_fifo_json)},
                       {"cascades", json_list(setup.cascades, cascade_json)},
                       {"locks", json_list(setup.locks, design_lock_json)},
                       {"descriptors", json_list(setup.descriptors, descriptor_json)},
                       {"cores", json_list(setup.cores, design_core_json)},
                       {"tiles", json_list(setup.tiles, tile_use_json)}});
}

Json transfer_json(const HostTransfer& transfer) {
  return placed(transfer.tile, Json::object({{"direction", to_upper(name_of(transfer.channel.direction))},
                                             {"channel", transfer.channel.number},
                                             {"bytes", transfer.bytes},
                                             {"tasks", transfer.tasks},
                                             {"arguments", transfer.arguments},
                                             {"trace", transfer.is_trace},
                                             {"name", text_or_null(transfer.name)}}));
}

Json instruction_json(const InstructionText& instruction) {
  return Json::object({{"index", instruction.index},
                       {"operation", instruction.operation},
                       {"column", instruction.tile ? Json(instruction.tile->column.value) : Json()},
                       {"row", instruction.tile ? Json(instruction.tile->row.value) : Json()},
                       {"text", instruction.text}});
}

Json run_json(const Run& run) {
  return Json::object({{"host_transfers", json_list(run.host_transfers, transfer_json)},
                       {"bytes_in", run.bytes_in},
                       {"bytes_out", run.bytes_out},
                       {"loads", run.loads},
                       {"instructions", long_list(run.instructions, instruction_json)}});
}

/// The same keys, for what is not known.
Json all_null(Json object) {
  for (Json& member : object) member = nullptr;
  return object;
}

/// In quotes, with each of `lines` that is not empty on its own line.
std::string dot_label(std::initializer_list<std::string> lines) {
  std::string label;
  for (const std::string& line : lines) {
    if (!line.empty() && !label.empty()) label += "\\n";
    for (const char letter : printable(line)) {
      if (letter == '"' || letter == '\\') label += '\\';
      label += letter == '&' ? "&amp;" : std::string(1, letter);
    }
  }
  return '"' + label + '"';
}

/// A tile is one node, but each channel of the host and port of the PL is its own, so that the picture has two ends.
class DotGraph {
 public:
  DotGraph(const Setup& setup, std::size_t number) : setup_(setup), prefix_(fmt::format("n{}", number)) {}

  std::string text() && {
    for (const Core& core : setup_.cores) std::ignore = tile_node(core.tile);
    std::string edges;
    for (const Flow& flow : setup_.flows) {
      if (flow.source.kind == EndKind::control) continue;
      const std::string ring = ring_text(flow.destination.buffers ? flow.destination : flow.source);
      const std::string from = end_node(flow.source, "in");
      edges += fmt::format(
          "    {} -> {} [label={}{}];\n", from, end_node(flow.destination, "out"),
          dot_label({flow.source.kind == EndKind::trace ? "trace" : flow.name,
                     flow.packet_id ? fmt::format("packet {}", *flow.packet_id) : "",
                     ring.empty() ? "" : ring + " bytes", flow.bytes ? count_of(*flow.bytes, "byte") + " a run" : ""}),
          flow.carries_data() ? "" : ", style=dotted");
    }
    for (const SharedFifo& fifo : setup_.shared_fifos) {
      const std::string from = tile_node(fifo.producer);
      edges += fmt::format("    {} -> {} [label={}, style=dashed];\n", from, tile_node(fifo.consumer),
                           dot_label({fifo.name, "shared memory"}));
    }
    for (const Cascade& cascade : setup_.cascades) {
      const std::string from = tile_node(cascade.source);
      edges += fmt::format("    {} -> {} [label=cascade, style=bold];\n", from, tile_node(cascade.destination));
    }
    std::string nodes;
    for (const auto& [id, attributes] : nodes_) nodes += fmt::format("    {} [{}];\n", id, attributes);
    return nodes + edges;
  }

 private:
  std::string tile_node(Tile tile) {
    std::string id = fmt::format("{}_{}_{}", prefix_, tile.column.value, tile.row.value);
    const Core* core = find_by(setup_.cores, tile, &Core::tile);
    const TileUse* use = find_by(setup_.tiles, tile, &TileUse::tile);
    const TileKind kind = use == nullptr ? TileKind::core : use->kind;
    nodes_.emplace(id, fmt::format("label={}, shape={}",
                                   dot_label({fmt::format("{} {}", name_of(kind), to_string(tile)),
                                              core == nullptr ? "" : core->name}),
                                   kind == TileKind::memory ? "cylinder" : "box"));
    return id;
  }

  std::string end_node(const FlowEnd& end, std::string_view side) {
    if (end.kind != EndKind::host && end.kind != EndKind::pl && end.kind != EndKind::tokens &&
        end.kind != EndKind::nothing) {
      return tile_node(end.tile);
    }
    std::string id = fmt::format("{}_{}_{}_{}_{}_{}", prefix_, end.tile.column.value, end.tile.row.value, side,
                                 port_name(end.port), end.channel);
    nodes_.emplace(
        id, fmt::format("label={}, shape=ellipse", dot_label({fmt::format("{}:{}", place_text(end), end.channel)})));
    return id;
  }

  const Setup& setup_;
  std::string prefix_;
  std::map<std::string, std::string> nodes_;
};

}  // namespace

std::string_view port_name(PortKind port) {
  constexpr std::array<std::string_view, 9> names{"Core", "DMA",   "Ctrl", "FIFO", "South",
                                                  "West", "North", "East", "Trace"};
  return names.at(static_cast<std::size_t>(port));
}

Json report_json(const DesignReport& report) {
  Json json = Json::object({{"source", report.source},
                            {"generation", report.generation ? Json(name_of(*report.generation)) : Json()},
                            {"platform", name_of(report.geometry.platform)},
                            {"columns", report.columns}});
  json.update(report.setups.empty() ? all_null(setup_json({})) : setup_json(report.setups.front()));
  if (!report.named_cores.empty()) json["cores"] = json_list(report.named_cores, design_core_json);
  json.update(report.run ? run_json(*report.run) : all_null(run_json({})));
  json["other_configurations"] = json_list(std::span(report.setups).subspan(report.setups.empty() ? 0 : 1), setup_json);
  json["notes"] = report.notes;
  return json;
}

void write_dot(const DesignReport& report, Output& output) {
  if (report.setups.empty()) {
    throw Error("{} holds no routes to draw; give the xclbin or the build folder with --design", report.source);
  }
  const bool has_several = std::ranges::count(report.setups, true, &Setup::is_used) > 1;
  output.write("digraph design {\n  rankdir=LR;\n  node [fontname=sans];\n  edge [fontname=sans, fontsize=10];\n");
  for (std::size_t index = 0; index < report.setups.size(); ++index) {
    const Setup& setup = report.setups[index];
    if (index != 0 && !setup.is_used) continue;
    output.write(has_several ? fmt::format("  subgraph cluster_{} {{\n    label={};\n", index, dot_label({setup.name}))
                             : "  {\n");
    output.write(DotGraph(setup, index).text() + "  }\n");
  }
  output.write("}\n");
}

}  // namespace aieutil::overview
