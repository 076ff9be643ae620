#include <fmt/core.h>

#include "base/json.hpp"
#include "base/lists.hpp"
#include "render/reports/array.hpp"

namespace aieutil::status {
namespace {

/// xbutil's own keys alone, or with ours beside them.
enum class Keys : std::uint8_t { xbutil, all };

Json named_texts_json(const std::vector<NamedText>& items) {
  return json_list(items, [](const NamedText& item) {
    return Json::object({{"name", item.name}, {"value", item.value}});
  });
}

Json named_groups_json(const std::vector<NamedGroup>& groups, const std::string& name_key,
                       const std::string& items_key) {
  return json_list(groups, [&](const NamedGroup& group) {
    return Json::object({{name_key, group.name}, {items_key, named_texts_json(group.items)}});
  });
}

Json core_state_json(const CoreState& core) {
  return Json::object({{"status", core_status_text(core.status)},
                       {"program_counter", register_text(core.program_counter)},
                       {"link_register", register_text(core.link_register)},
                       {"stack_pointer", register_text(core.stack_pointer)}});
}

Json fifos_json(const std::vector<std::uint32_t>& words) {
  Json counters = Json::array();
  for (std::size_t index = 0; index < words.size(); ++index) {
    counters.push_back(
        Json::object({{"index", fmt::format("Counter{}", index)}, {"count", std::to_string(words[index])}}));
  }
  return Json::object({{"counters", std::move(counters)}});
}

Json dma_json(const TileStatus& tile, Keys keys) {
  Json dma = Json::object();
  if (keys == Keys::xbutil) dma["fifo"] = fifos_json(tile.fifo_words);
  for (const DmaDirection direction : listed_directions) {
    Json list = Json::array();
    for (const ChannelStatus& status : tile.channels) {
      if (status.channel.direction != direction) continue;
      Json channel = Json::object({{"id", std::to_string(status.channel.number)},
                                   {"channel_status", channel_status_text(direction, status.view.activity)},
                                   {"queue_size", std::to_string(status.view.queue_size)},
                                   {"queue_status", queue_status_text(status.view)},
                                   {"current_bd", std::to_string(status.view.current_descriptor)}});
      if (keys == Keys::all) channel["words_written"] = status.words_written;
      list.push_back(std::move(channel));
    }
    dma[std::string(name_of(direction))] = Json::object({{"channel", std::move(list)}});
  }
  return dma;
}

Json tile_json(const TileStatus& tile, Keys keys) {
  Json json =
      Json::object({{"column", std::to_string(tile.tile.column.value)}, {"row", std::to_string(tile.tile.row.value)}});
  if (keys == Keys::all) {
    json["name"] = text_or_null(tile.name);
    json["gated"] = tile.gated;
  }
  // xbutil leaves out what a tile lacks or what could not be read.
  if (tile.core) json["core"] = core_state_json(*tile.core);
  if (tile.position && keys == Keys::all) json["core"]["position"] = to_json(*tile.position);
  if (!tile.channels.empty()) json["dma"] = dma_json(tile, keys);
  if (!tile.locks.empty()) json["locks"] = named_texts_json(tile.locks);
  if (tile.errors) json["errors"] = named_groups_json(*tile.errors, "module", "error");
  if (!tile.events.empty()) json["events"] = named_texts_json(tile.events);
  if (!tile.descriptors.empty()) json["bd_info"] = named_groups_json(tile.descriptors, "bd_num", "bd_details");
  return json;
}

Json tiles_json(const std::vector<TileStatus>& tiles, Keys keys) {
  return json_list(tiles, [&](const TileStatus& tile) { return tile_json(tile, keys); });
}

/// xbutil numbers these rows as the compiler does, from the first row of cores.
Json xbutil_tiles_json(const GraphStatus& graph, const Geometry& geometry) {
  const auto row_of = [&](Tile tile) { return std::to_string(geometry.relative_row(tile.row).value); };
  return json_list(graph.tiles, [&](const TileStatus& tile) {
    Json json = tile_json(tile, Keys::xbutil);
    json["row"] = row_of(tile.tile);
    if (const IterationWord* word = find_by(graph.iteration_words, tile.tile, &IterationWord::core)) {
      json["memory_column"] = std::to_string(word->memory.column.value);
      json["memory_row"] = row_of(word->memory);
      json["memory_address"] = std::to_string(word->address);
    }
    return json;
  });
}

Json graph_json(const GraphStatus& graph, const Geometry& geometry, Keys keys) {
  Json json =
      Json::object({{"id", graph.id ? std::to_string(*graph.id) : ""}, {"name", graph.name}, {"status", graph.status}});
  json["tile"] = keys == Keys::all ? tiles_json(graph.tiles, keys) : xbutil_tiles_json(graph, geometry);
  if (keys == Keys::xbutil) json["pl_kernel"] = graph.pl_kernels;
  return json;
}

Json gmio_json(const DesignPort& port, std::size_t index, Keys keys) {
  Json gmio = Json::object();
  for (const GmioField& field : gmio_fields(port, index)) gmio[std::string(field.key)] = field.value;
  if (keys == Keys::all) return gmio;
  if (port.listed_channel) gmio["channel_number"] = std::to_string(*port.listed_channel);
  if (port.burst_beats) gmio["burst_length_in_16byte"] = std::to_string(*port.burst_beats);
  // These belong to a GMIO between memory and the programmable logic, which passes no tile and is not listed.
  gmio["pl_port_name"] = "N/A";
  gmio["pl_parameter_name"] = "N/A";
  return gmio;
}

Json parameter_json(const RuntimeParameter& parameter) {
  Json json = Json::object();
  for (const auto& [key, value] : parameter.properties) json[key] = value;
  return json;
}

Json core_tiles_json(const CoreTilesReport& report, Keys keys) {
  Json json = Json::object({{"description", "Aie_Metadata"}});
  if (keys == Keys::xbutil && report.graphs.empty()) {
    json["error_msg"] = no_active_columns;
    return json;
  }
  json["schema_version"] = Json::object({{"major", "1"}, {"minor", "0"}, {"patch", "0"}});
  Json gmios = Json::array();
  for (std::size_t index = 0; index < report.gmios.size(); ++index)
    gmios.push_back(gmio_json(report.gmios[index], index, keys));
  json["graphs"] =
      json_list(report.graphs, [&](const GraphStatus& graph) { return graph_json(graph, report.geometry, keys); });
  if (keys == Keys::xbutil) json["rtps"] = json_list(report.runtime_parameters, parameter_json);
  json["gmios"] = std::move(gmios);
  if (keys == Keys::all) json["routes"] = report.routes;
  if (keys == Keys::all) json["refusal"] = report.refusal;
  return json;
}

Json tile_rows_json(const TileRowsReport& report, Keys keys) {
  const RowWords words = words_for(report.kind);
  Json json = Json::object({{"description", words.description}});
  if (keys == Keys::xbutil && report.tiles.empty()) {
    json["error_msg"] = words.none;
    return json;
  }
  json["tiles"] = tiles_json(report.tiles, keys);
  if (keys == Keys::all) json["refusal"] = report.refusal;
  return json;
}

}  // namespace

Json report_json(const CoreTilesReport& report) { return core_tiles_json(report, Keys::all); }

Json xbutil_json(const CoreTilesReport& report) { return core_tiles_json(report, Keys::xbutil); }

Json report_json(const TileRowsReport& report) { return tile_rows_json(report, Keys::all); }

Json xbutil_json(const TileRowsReport& report) { return tile_rows_json(report, Keys::xbutil); }

}  // namespace aieutil::status
