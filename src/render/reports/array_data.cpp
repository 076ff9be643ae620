#include "render/reports/array.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "base/lists.hpp"
#include "render/reports/array.hpp"

namespace aieutil::status {
namespace {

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
