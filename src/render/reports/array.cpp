#include "render/reports/array.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "render/reports/tile.hpp"

namespace aieutil::status {
namespace {

constexpr std::string_view no_active_columns = "No AIE columns are active on the device";

struct RowWords {
  std::string_view heading;
  std::string_view subheading;
  std::string_view description;
  std::string_view none;
};

RowWords words_for(TileKind kind) {
  if (kind == TileKind::memory) {
    return {.heading = "AIE Memory",
            .subheading = "Mem Status",
            .description = "Aie_Mem_Status",
            .none = "No memory tiles are active on the device"};
  }
  return {
      .heading = "AIE Shim", .subheading = "Shim Status", .description = "Aie_Shim_Status", .none = no_active_columns};
}

void print_refusal(const std::optional<std::string>& refusal, Page& page) {
  if (refusal) page.paragraph("Some registers could not be read and are left out: " + *refusal, Tone::warning);
}

void print_graph(const GraphStatus& graph, Page& page) {
  page.line(fmt::format("GRAPH[{:>2}] {:<10}: {}", graph.id ? std::to_string(*graph.id) : "-", "Name", graph.name));
  page.line(fmt::format("{:10}{:<10}: {}", "", "Status", graph.status));
  page.line(fmt::format("  {:<6}{:<20}{:<20}{}", "SNo.", "Core [C:R]", "Name", "Status"));
  for (std::size_t index = 0; index < graph.tiles.size(); ++index) {
    const TileStatus& tile = graph.tiles[index];
    const std::string place = fmt::format("{}:{}", tile.tile.column.value, tile.tile.row.value);
    const std::string unread = tile.gated ? "gated" : "not readable";
    page.line(fmt::format("  [{:2}]   {:<19}{:<19} {}", index, place, tile.name,
                          tile.core ? core_status_text(tile.core->status) : unread));
  }
  page.blank();
  for (std::size_t index = 0; index < graph.tiles.size(); ++index) {
    page.raw_line(fmt::format("Core [{:2}]", index));
    print_tile(graph.tiles[index], page);
  }
}

struct GmioField {
  std::string_view label;
  std::string_view key;
  std::string value;
};

std::vector<GmioField> gmio_fields(const DesignPort& port, std::size_t index) {
  return {{.label = "Id", .key = "id", .value = std::to_string(index)},
          {.label = "Name", .key = "name", .value = port.graph + "." + port.name},
          {.label = "Logical Name", .key = "logical_name", .value = port.logical_name},
          {.label = "Type", .key = "type", .value = port.direction == Direction::input ? "0" : "1"},
          {.label = "Shim column", .key = "shim_column", .value = std::to_string(port.tile.column.value)},
          {.label = "Channel Number",
           .key = "channel_number",
           .value = std::to_string(port.channel.value_or(DmaChannel{}).number)},
          {.label = "Stream Id", .key = "stream_id", .value = std::to_string(port.stream.number)}};
}

Json tiles_json(const std::vector<TileStatus>& tiles, Keys keys) {
  Json list = Json::array();
  for (const TileStatus& tile : tiles) list.push_back(tile_json(tile, keys));
  return list;
}

/// xbutil numbers these rows as the compiler does, from the first row of cores.
Json xbutil_tiles_json(const GraphStatus& graph, const Geometry& geometry) {
  const auto row_of = [&](Tile tile) { return std::to_string(geometry.relative_row(tile.row).value); };
  Json list = Json::array();
  for (const TileStatus& tile : graph.tiles) {
    Json json = tile_json(tile, Keys::xbutil);
    json["row"] = row_of(tile.tile);
    const auto word = std::ranges::find(graph.iteration_words, tile.tile, &IterationWord::core);
    if (word != graph.iteration_words.end()) {
      json["memory_column"] = std::to_string(word->memory.column.value);
      json["memory_row"] = row_of(word->memory);
      json["memory_address"] = std::to_string(word->address);
    }
    list.push_back(std::move(json));
  }
  return list;
}

Json graph_json(const GraphStatus& graph, const Geometry& geometry, Keys keys) {
  Json json =
      Json::object({{"id", graph.id ? std::to_string(*graph.id) : ""}, {"name", graph.name}, {"status", graph.status}});
  if (keys == Keys::all) {
    json["tile"] = tiles_json(graph.tiles, keys);
    return json;
  }
  json["tile"] = xbutil_tiles_json(graph, geometry);
  json["pl_kernel"] = graph.pl_kernels;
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

Json parameters_json(const std::vector<RuntimeParameter>& parameters) {
  Json list = Json::array();
  for (const RuntimeParameter& parameter : parameters) {
    Json json = Json::object();
    for (const auto& [key, value] : parameter.properties) json[key] = value;
    list.push_back(std::move(json));
  }
  return list;
}

Json core_tiles_json(const CoreTilesReport& report, Keys keys) {
  Json json = Json::object({{"description", "Aie_Metadata"}});
  if (keys == Keys::xbutil && report.graphs.empty()) {
    json["error_msg"] = no_active_columns;
    return json;
  }
  json["schema_version"] = Json::object({{"major", "1"}, {"minor", "0"}, {"patch", "0"}});
  Json graphs = Json::array();
  for (const GraphStatus& graph : report.graphs) graphs.push_back(graph_json(graph, report.geometry, keys));
  Json gmios = Json::array();
  for (std::size_t index = 0; index < report.gmios.size(); ++index)
    gmios.push_back(gmio_json(report.gmios[index], index, keys));
  json["graphs"] = std::move(graphs);
  if (keys == Keys::xbutil) json["rtps"] = parameters_json(report.runtime_parameters);
  json["gmios"] = std::move(gmios);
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

void print(const CoreTilesReport& report, Page& page) {
  page.heading("AIE");
  print_refusal(report.refusal, page);
  page.line(report.graphs.empty() ? no_active_columns : "Aie_Metadata");
  for (const GraphStatus& graph : report.graphs) print_graph(graph, page);
  for (std::size_t index = 0; index < report.gmios.size(); ++index) {
    page.line(fmt::format("GMIO: [{:2}]", index));
    for (const GmioField& field : gmio_fields(report.gmios[index], index)) {
      page.line(fmt::format("  {:<22}: {}", field.label, field.value));
    }
  }
}

void print(const TileRowsReport& report, Page& page) {
  const RowWords words = words_for(report.kind);
  page.heading(words.heading);
  print_refusal(report.refusal, page);
  page.line(report.tiles.empty() ? words.none : words.subheading);
  const auto is_used = [](const TileStatus& tile) { return tile.in_use || !tile.name.empty(); };
  const bool shows_all = page.style().verbose || report.tiles.size() == 1;
  std::size_t unused = 0;
  for (std::size_t index = 0; index < report.tiles.size(); ++index) {
    if (!shows_all && !is_used(report.tiles[index])) {
      ++unused;
      continue;
    }
    page.raw_line(fmt::format("Tile[{:2}]", index));
    print_tile(report.tiles[index], page);
  }
  if (unused > 0) page.line(count_of(unused, "tile") + " idle or gated; --verbose or -f json shows all");
}

Json report_json(const CoreTilesReport& report) { return core_tiles_json(report, Keys::all); }

Json xbutil_json(const CoreTilesReport& report) { return core_tiles_json(report, Keys::xbutil); }

Json report_json(const TileRowsReport& report) { return tile_rows_json(report, Keys::all); }

Json xbutil_json(const TileRowsReport& report) { return tile_rows_json(report, Keys::xbutil); }

}  // namespace aieutil::status
