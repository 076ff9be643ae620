#include "base/json.hpp"
#include "formats/design/design_file.hpp"
#include "support/checks.hpp"
#include "support/planning.hpp"

namespace aieutil::testing {
namespace {

Design sample_with(std::string_view from, std::string_view to) {
  return parse_design_metadata(replaced(sample_metadata(), from, to), "sample.json");
}

std::string error_with(std::string_view from, std::string_view to) {
  return error_from([&] { return sample_with(from, to); });
}

/// As the xclbin packer does it: every scalar becomes a string, and every empty container "".
void pack(Json& json) {
  if (json.is_structured() && !json.empty()) {
    for (Json& part : json) pack(part);
  } else if (json.is_structured()) {
    json = "";
  } else if (!json.is_string()) {
    json = dump_json(json);
  }
}

/// A Phoenix design of two columns that may start at column 1 or 2.
std::string phoenix_metadata(std::string_view rest) {
  return std::string(R"({"aie_metadata": {"driver_config": {"hw_gen": 3, "num_rows": 6, "num_columns": 5,
    "aie_tile_row_start": 2, "partition_num_cols": 2, "partition_overlay_start_cols": [1, 2]},
    "DeviceData": {"AIEFrequency": 1000}, )") +
         std::string(rest) + "}}";
}

std::string phoenix_with_kernel_in(unsigned column) {
  return phoenix_metadata(fmt::format(R"("graphs": [{{"name": "g", "core_columns": [0], "core_rows": [0]}}],
    "TileMapping": {{"AIEKernelToTileMapping": [{{"graph": "g", "column": {0}, "row": 0, "function": "f.k"}}],
    "SharedBufferToTileMapping": [{{"graph": "g", "bufferName": "b", "column": {0}, "row": 0}}]}})",
                                      column));
}

std::string stored(const Design& design) { return dump_json(to_json(design)); }

}  // namespace

TEST_CASE("rows in metadata count from the lowest tile of their kind") {
  const Design design = sample_design();
  CHECK(design.geometry == find_board("vek280")->geometry);
  CHECK(design.graphs.at(0).cores == std::vector{tile_at(10, 3), tile_at(10, 4), tile_at(11, 3)});
  CHECK(design.graphs.at(0).dma_tiles == std::vector{tile_at(10, 3), tile_at(12, 3)});
  CHECK(design.buffers.at(2).tile == tile_at(11, 2));
  CHECK(name_at(design, tile_at(11, 3)) == "third");
  CHECK(name_at(design, tile_at(10, 1)) == "stage+spill");
  CHECK(design.clock == Megahertz{1250});
  CHECK(design.marks_iterations);
}

TEST_CASE("ports keep the compiler's order, and their direction, stream and channel") {
  const Design design = sample_design();
  REQUIRE(design.ports.size() == 6);
  CHECK(design.ports[1].name == "out");
  CHECK(design.ports[1].stream == master_port(PortKind::south, 2));
  CHECK(design.ports[2].logical_name == "DataIn1");
  CHECK(design.ports[4].channel == DmaChannel{DmaDirection::mm2s, 1});
  CHECK(design.ports[5].channel == DmaChannel{DmaDirection::s2mm, 1});
  CHECK(design.trace_channels.at(0).tile == tile_at(6, 0));
  CHECK(design.trace_channels.at(0).burst_beats == 8);
}

TEST_CASE("MM2S channels may be numbered from 0 or from 2") {
  Design from_zero = sample_with(R"("channel_number": 3)", R"("channel_number": 1)");
  for (DesignPort& port : from_zero.ports) {
    if (port.listed_channel == 1 && port.direction == Direction::input) port.listed_channel = 3;
  }
  CHECK(stored(from_zero) == stored(sample_design()));
}

TEST_CASE("metadata that went through the xclbin packer reads the same") {
  Json document =
      parse_json(replaced(sample_metadata(), R"("TraceGMIOs")", R"("RTPs": {}, "TraceGMIOs")"), "plain").json();
  pack(document);
  CHECK(stored(parse_design_metadata(dump_json(document), "sample.json")) == stored(sample_design()));
  const Design empty = parse_design_metadata(phoenix_metadata(R"("graphs": "", "PLIOs": "", "TileMapping": "")"), "");
  CHECK(empty.has_metadata);
  CHECK(empty.lacks_tile_mapping);
}

TEST_CASE("columns count from the partition, whether or not TileMapping has added its start [case 6]") {
  for (const unsigned column : {0U, 1U}) {
    const Design design = parse_design_metadata(phoenix_with_kernel_in(column), "");
    CHECK(design.partition == Partition{ArrayColumn{1}, 2});
    CHECK(design.kernels.at(0).tile == tile_at(1, 2));
    CHECK(design.buffers.at(0).tile == tile_at(1, 1));
    const Design moved = parse_design_metadata(phoenix_with_kernel_in(column), "", Partition{ArrayColumn{3}, 2});
    CHECK(moved.kernels.at(0).tile == tile_at(3, 2));
  }
}

TEST_CASE("a Ryzen AI design's clock is not believed") {
  CHECK(!parse_design_metadata(phoenix_with_kernel_in(0), "").clock);
}

TEST_CASE("schemas 2 and 3 list names with blanks, and give tiles through kernels alone") {
  const Design design = parse_design_metadata(phoenix_metadata(R"("TileMapping": {"AIEKernelToTileMapping": [
    {"graph": "g.a g.b", "column": 0, "row": 1, "function": "f<1, 2>.x h.y",
     "dmaChannels": [{"column": 1, "row": 1, "portName": "p", "channel": 0, "direction": "s2mm"}]}]},
    "ExternalBuffer": [{"portName": "g.ifm", "direction": "mm2s", "shim_column": 1, "channel_number": 1, "stream_id": 7}]},
    "mladf_metadata": {"TraceShimDMAs": [{"shim_column": 0, "channel_number": 1, "buffer_descriptor_ids": [14, 15]}])"),
                                              "");
  REQUIRE(design.kernels.size() == 2);
  CHECK(design.kernels[0].function == "f<1, 2>.x");
  CHECK(design.kernels[1].graph == "g.b");
  CHECK(design.graphs.at(0).cores == std::vector{tile_at(1, 3)});
  CHECK(design.graphs.at(0).dma_tiles == std::vector{tile_at(2, 3)});
  CHECK(design.ports.at(0).channel == DmaChannel{DmaDirection::mm2s, 1});
  CHECK(design.trace_channels.at(0).descriptor == 14);
}

TEST_CASE("wrong metadata is refused with its line and field") {
  CHECK(error_with(R"("column": 11, "row": 0)", R"("column": 38, "row": 0)") ==
        "sample.json:10: aie_metadata.TileMapping.AIEKernelToTileMapping[2].column: column 38 is outside the design's "
        "partition of 38 columns");
  CHECK(error_with(R"("row": 1,)", R"("row": 8,)") == Containing{"the array has no row 8 of core tiles"});
  CHECK(error_with("[0, 1, 0]", "[0, 1]") == Containing{"core_columns has 3 entries and core_rows has 2"});
  CHECK(error_with(R"("stream_id": 2)", R"("stream_id": "6")") == Containing{"from 0 to 5"});
  CHECK(error_with(R"("hw_gen": 2)", R"("hw_gen": 40)") == Containing{"generation 40 is not supported"});
  CHECK(error_with(R"("num_rows": 11)", R"("num_rows": 2)") == Containing{"no AI Engine array has this shape"});
  CHECK(error_with("driver_config", "other") == Containing{"x86 simulation"});
  CHECK(error_with("aie_metadata", "other") == Containing{"not the AI Engine compiler's metadata"});
}

TEST_CASE("a board that contradicts the metadata is an error") {
  const SharedSource file = memory_source("d.json", sample_metadata());
  CHECK(error_from([&] { return read_design({file}, {}, find_board("vck190")->geometry); }) ==
        Containing{"compiled for vek280 (aie-ml, 38 columns by 11 rows), not for vck190"});
  CHECK(read_design({file}, {}, find_board("vek280")->geometry).kernels.size() == 3);
}

TEST_CASE("a design file is recognised by content, in any encoding") {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : sample_metadata()) utf16 += {letter, '\0'};
  for (const std::string& bytes :
       {utf16, "\xEF\xBB\xBF\r\n" + sample_metadata(), xclbin_of({{25, sample_metadata()}})}) {
    const SharedSource file = memory_source("sample.json", bytes);
    CHECK(looks_like_design(*file));
    CHECK(stored(read_design({file})) == stored(sample_design()));
  }
  CHECK(!looks_like_design(*memory_source("", R"({"traceEvents": []})")));
  CHECK(error_from([] { return read_design({memory_source("a.ini", "[Debug]")}); }) ==
        Containing{"a.ini is not a design"});
}

TEST_CASE("an xclbin's trace metadata wins over its control metadata, unless it is empty") {
  const std::string renamed = replaced(sample_metadata(), "fir.first", "fir.renamed") + '\0';
  const auto first_kernel = [](const std::string& trace) {
    return read_design({memory_source("", xclbin_of({{25, sample_metadata()}, {35, trace}}))}).kernels.at(0).name;
  };
  CHECK(first_kernel(renamed) == "renamed");
  CHECK(first_kernel("") == "first");
}

TEST_CASE("an xclbin without metadata needs a board, and takes its partition from the file") {
  std::string partition(52, '\0');
  partition[32] = 2;   // Columns.
  partition[40] = 1;   // Possible starts.
  partition[44] = 48;  // Where they are listed.
  partition[48] = 3;
  const SharedSource file = memory_source("bare.xclbin", xclbin_of({{32, partition}}));
  CHECK(error_from([&] { return read_design({file}); }) == Containing{"add --board"});
  const Design design = read_design({file}, {}, find_board("npu1")->geometry);
  CHECK(!design.has_metadata);
  CHECK(design.partition == Partition{ArrayColumn{3}, 2});
}

TEST_CASE("an xclbin that is cut anywhere is refused") {
  const std::string whole = xclbin_of({{25, sample_metadata()}});
  for (std::size_t size = 8; size < whole.size(); size += 61) {
    CHECK(error_from([&] { return read_design({memory_source("cut", whole.substr(0, size))}); }) ==
          Containing{"cut short"});
  }
}

TEST_CASE("a stored design reads back the same, and is refused if it names what the array lacks") {
  const auto read_back = [](const std::string& text) { return from_json<Design>(parse_json(text, "capture")); };
  const std::string text = stored(sample_design());
  CHECK(stored(read_back(text)) == text);
  CHECK(error_from([&] { return read_back(replaced(text, R"("row":3)", R"("row":30)")); }) ==
        Containing{"(10,30) is no core tile"});
  CHECK(error_from([&] { return read_back(replaced(text, R"("number":4)", R"("number":9)")); }) ==
        Containing{"MM2S 9"});
}

}  // namespace aieutil::testing
