#include "support/planning.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/design/design_file.hpp"
#include "plan/planner.hpp"

namespace aieutil::testing {

std::string sample_metadata() {
  return R"({"schema_version": {"major": 1, "minor": 0, "patch": 0}, "aie_metadata": {
"driver_config": {"hw_gen": 2, "num_rows": 11, "num_columns": 38, "aie_tile_row_start": 3},
"aiecompiler_options": {"graph_iterator_event": true},
"EventGraphs": {"graph0": {"name": "top", "core_columns": [10, 10, 11], "core_rows": [0, 1, 0],
                           "dma_columns": [10, 12, 12], "dma_rows": [0, 0, 0]}},
"TileMapping": {
 "AIEKernelToTileMapping": [
  {"graph": "top.front", "column": 10, "row": 0, "function": "fir.first"},
  {"graph": "top.front", "column": 10, "row": 1, "function": "fir.second"},
  {"graph": "top.back", "column": 11, "row": 0, "function": "fft<64>.third"}],
 "SharedBufferToTileMapping": [
  {"graph": "top", "bufferName": "top.stage", "column": 10, "row": 0, "dmaChannels": {
   "in": {"channel": 0, "direction": "s2mm"}, "out": {"channel": 0, "direction": "mm2s"}}},
  {"graph": "top", "bufferName": "top.spill", "column": 10, "row": 0, "dmaChannels": [
   {"name": "a", "channel": 2, "direction": "s2mm"}, {"name": "b", "channel": 3, "direction": "s2mm"},
   {"name": "c", "channel": 4, "direction": "mm2s"}]},
  {"graph": "top", "bufferName": "top.far", "column": 11, "row": 1, "dmaChannels": {
   "in": {"channel": 1, "direction": "s2mm"}, "out": {"channel": 1, "direction": "mm2s"}}}]},
"PLIOs": {
 "plio0": {"name": "top.in0", "logical_name": "DataIn0", "shim_column": 10, "slaveOrMaster": 0, "stream_id": 0},
 "plio2": {"name": "top.out", "logical_name": "DataOut", "shim_column": 10, "slaveOrMaster": 1, "stream_id": 2},
 "plio10": {"name": "top.in1", "logical_name": "DataIn1", "shim_column": 10, "slaveOrMaster": 0, "stream_id": 4}},
"GMIOs": {
 "gmio0": {"name": "top.feed", "type": 0, "shim_column": 14, "channel_number": 2, "stream_id": 3},
 "gmio1": {"name": "top.weights", "type": 0, "shim_column": 14, "channel_number": 3, "stream_id": 7},
 "gmio2": {"name": "top.drain", "logical_name": "OFM:0", "type": 1, "shim_column": 14, "channel_number": 1,
           "stream_id": 3}},
"TraceGMIOs": {"gmio0": {"shim_column": 6, "channel_number": 1, "burst_length_in_16byte": 8}},
"DeviceData": {"AIEFrequency": 1250}}})";
}

Design sample_design() { return parse_design_metadata(sample_metadata(), "sample.json"); }

Design board_design(std::string_view board) {
  const Geometry geometry = find_board(board)->geometry;
  return bare_design(geometry, geometry.whole_array());
}

std::string xclbin_of(const std::vector<std::pair<std::uint32_t, std::string>>& sections) {
  std::string bytes = "xclbin2";
  bytes.resize(456 + 40 * sections.size());
  const auto put = [&](std::size_t offset, std::uint64_t number, std::size_t width) {
    for (std::size_t at = 0; at < width; ++at) bytes[offset + at] = static_cast<char>(number >> 8 * at);
  };
  put(448, sections.size(), 4);
  for (std::size_t at = 0; at < sections.size(); ++at) {
    put(456 + 40 * at, sections[at].first, 4);
    put(456 + 40 * at + 24, bytes.size(), 8);
    put(456 + 40 * at + 32, sections[at].second.size(), 8);
    bytes += sections[at].second;
  }
  return bytes;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  const std::size_t at = text.find(from);
  if (at == std::string::npos) throw Error("the text has no {}", quote(from));
  return text.replace(at, from.size(), to);
}

Planned plan_ini(const std::string& ini, const Design& design, const SettingsRequest& request) {
  Diagnostics diagnostics;
  Planned planned{.settings = read_settings(memory_source("xrt.ini", ini), request, diagnostics)};
  planned.plan = make_plan(planned.settings, design, {}, diagnostics);
  for (const Diagnostic& each : diagnostics.sorted()) planned.said += to_string(each) + "\n";
  planned.failed = diagnostics.has_errors();
  return planned;
}

Planned plan_section(Purpose purpose, const std::string& settings, const Design& design) {
  return plan_ini(fmt::format("[Debug]\naie_{0} = true\n[AIE_{0}_settings]\n{1}\n", name_of(purpose), settings),
                  design);
}

std::string summary(const Planned& planned) {
  std::vector<std::string> parts;
  const auto add = [&](std::span<const PlanEntry> entries) {
    for (const PlanEntry& entry : entries) {
      parts.push_back(to_string(entry.unit) + " " + entry.metric_set + (entry.name.empty() ? "" : " " + entry.name));
      for (const std::uint8_t channel : entry.channels) parts.back() += " " + std::to_string(channel);
    }
  };
  if (planned.plan.profile) add(planned.plan.profile->entries);
  if (planned.plan.trace) add(planned.plan.trace->entries);
  return join(parts, "; ");
}

}  // namespace aieutil::testing
