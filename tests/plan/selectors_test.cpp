#include <algorithm>

#include "support/checks.hpp"
#include "support/planning.hpp"

namespace aieutil::testing {
namespace {

Planned profiled(const std::string& settings) { return plan_section(Purpose::profile, settings); }
Planned cores_by_tile(const std::string& list) { return profiled("tile_based_aie_metrics=" + list); }
Planned cores_by_graph(const std::string& list) { return profiled("graph_based_aie_metrics=" + list); }

const std::string all_stalls = "(10,3) core stalls first; (10,4) core stalls second; (11,3) core stalls third";

}  // namespace

TEST_CASE("all, a tile and a range select the tiles that the design uses, by relative rows") {
  CHECK(summary(cores_by_tile("all:stalls")) == all_stalls);
  CHECK(summary(cores_by_tile("{10,1}:stalls")) == "(10,4) core stalls second");
  CHECK(summary(cores_by_tile("10,1:stalls")) == "(10,4) core stalls second");
  CHECK(summary(cores_by_tile("{0,0}:{37,0}:stalls")) == "(10,3) core stalls first; (11,3) core stalls third");
  CHECK(summary(profiled("tile_based_memory_tile_metrics={11,1}:mem_trace")) == "(11,2) memory_tile mem_trace far");
}

TEST_CASE("a tile whose DMA alone is used counts for its memory module, and for DMA sets") {
  CHECK(summary(profiled("tile_based_aie_memory_metrics={11,0}:{12,0}:conflicts")) ==
        "(11,3) memory conflicts third; (12,3) memory conflicts");
  CHECK(cores_by_tile("{12,0}:stalls").said == Containing{"the design uses only the DMA there"});
  CHECK(summary(plan_section(Purpose::trace, "tile_based_aie_tile_metrics={12,0}:all_dma")) == "(12,3) memory all_dma");
}

TEST_CASE("graphs, subgraphs, functions and instances select their tiles") {
  CHECK(summary(cores_by_graph("top:all:stalls")) == all_stalls);
  CHECK(summary(cores_by_graph("top.back:all:stalls")) == "(11,3) core stalls third");
  CHECK(summary(cores_by_graph("all:fir:stalls")) == "(10,3) core stalls first; (10,4) core stalls second");
  CHECK(summary(cores_by_graph("front:fir.second:stalls")) == "(10,4) core stalls second");
  CHECK(summary(cores_by_graph("top:fft<64>:stalls")) == "(11,3) core stalls third");
  const Planned other_case = cores_by_graph("TOP:Third:stalls");
  CHECK(summary(other_case) == "(11,3) core stalls third");
  CHECK(other_case.said == Containing{"XRT would not find the kernel 'Third'"});
}

TEST_CASE("a piece of a name selects only where XRT lets it, and draws a warning") {
  const Planned piece = profiled("graph_based_memory_tile_metrics=top:fa:mem_trace");
  CHECK(summary(piece) == "(11,2) memory_tile mem_trace far");
  CHECK(piece.said == Containing{"warning: no buffer is called 'fa'"});
  CHECK(cores_by_graph("fron:all:stalls").said == Containing{"error: unknown graph 'fron'; did you mean 'front'?"});
}

TEST_CASE("blanks do not matter, and an unknown set is an error with a suggestion [case 19]") {
  CHECK(summary(cores_by_tile(" all: stalls")) == all_stalls);
  const Planned slip = cores_by_tile("all:stals");
  CHECK(slip.said == "xrt.ini:4:28: error: unknown core profile metric set 'stals'; did you mean 'stalls'?\n");
  CHECK(!slip.plan.profile);
}

TEST_CASE("a tile that the design does not use is a warning, and one outside the array an error [case 20]") {
  const Planned unused = plan_section(Purpose::trace, "tile_based_aie_tile_metrics={3,2}:functions");
  CHECK(unused.said ==
        Containing{"4:29: warning: '{3,2}:functions' matches nothing: the design's core tiles are {10,0}"});
  CHECK(unused.said == Containing{"error: nothing to measure"});
  CHECK(!cores_by_tile("{3,2}:stalls;{10,0}:stalls").failed);
  CHECK(cores_by_tile("{38,0}:stalls").said == Containing{"column 38 is outside the array, which has columns 0 to 37"});
  CHECK(cores_by_tile("{266,0}:stalls").said == Containing{"column 266 is outside"});
  CHECK(cores_by_tile("{0,0}:{10,8}:stalls").said ==
        Containing{"row 8 is outside the array, whose core tiles have rows 0 to 7"});
  CHECK(profiled("tile_based_memory_tile_metrics={10,2}:mem_trace").said ==
        Containing{"memory tiles have rows 0 to 1"});
}

TEST_CASE("an unknown name is an error with its column and the design's names [case 21]") {
  CHECK(plan_section(Purpose::trace, "graph_based_aie_tile_metrics=nosuch:all:functions").said ==
        "xrt.ini:4:30: error: unknown graph 'nosuch'; choose one of: top, front, back\n");
  CHECK(cores_by_graph("top:frist:stalls").said ==
        Containing{"unknown kernel 'frist' in graph 'top'; did you mean 'first'?"});
  CHECK(cores_by_graph("back:first:stalls").said == Containing{"choose one of: fft<64>, third"});
  CHECK(profiled("graph_based_interface_tile_metrics=top:DataIn2:packets").said ==
        Containing{"unknown port 'DataIn2'"});
}

TEST_CASE("a set of another module, purpose or generation is told where it belongs [case 23]") {
  const Design first = board_design("vck190");
  CHECK(plan_section(Purpose::trace, "tile_based_interface_tile_metrics=all:mm2s_channels_stalls", first).said ==
        Containing{"error: 'mm2s_channels_stalls' is no interface trace set on aie: it is for AIE tile trace (aie-ml, "
                   "aie2p, aie2ps) and memory tile trace (aie-ml, aie2p, aie2ps)"});
  CHECK(cores_by_tile("all:conflicts").said == Containing{"it is for memory module profile"});
  CHECK(plan_section(Purpose::profile, "tile_based_memory_tile_metrics=all:memory_stats", first).said ==
        Containing{"has no memory tiles"});
}

TEST_CASE("every mistake of a file is reported in one pass, and the rest is planned") {
  const Planned planned = profiled(
      "interval_us=soon\ntile_based_aie_metrics={10,0}:stalls;{99,0}:stals;{10}:stalls\n"
      "graph_based_aie_memory_metrics=tpo:all:conflicts");
  CHECK(std::ranges::count(planned.said, '\n') == 5);
  CHECK(summary(planned) == "(10,3) core stalls first");
}

TEST_CASE("a malformed entry is an error that quotes it unchanged [case 27]") {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"{13,0}:{11,3}:stalls", "the range runs backwards; did you mean '{11,0}:{13,3}'?"},
      {"{10}:stalls", "expected a tile as {column,row}"},
      {"{10,x}:stalls", "expected a tile as {column,row}"},
      {"{10,0:stalls", "expected a tile as {column,row}"},
      {"{-1,0}:stalls", "expected a tile as {column,row}"},
      {"all", "the metric set is missing"},
      {"{10,0}", "the metric set is missing"},
      {"top:all:stalls", "expected 'all' or a tile, found 'top'; graphs are named under graph_based_aie_metrics"},
      {"all:stalls:x", "expected a channel from 0 to 1"},
      {"all:s2mm_throughputs:2", "expected a channel from 0 to 1"},
      {"all:stalls:0:1:0", "a set takes at most two channels"}};
  for (const auto& mistake : mistakes) {
    CHECK(cores_by_tile(mistake.first).said == Containing{"error: in '" + mistake.first + "': " + mistake.second});
  }
  for (const char* entry : {"all:all", "top", "{10,0}:stalls", "::", "top::stalls"})
    CHECK(cores_by_graph(entry).failed);
}

TEST_CASE("forms that XRT misparses work as intended, with a warning") {
  const auto check = [](const Planned& planned, const std::string& expected) {
    CHECK(summary(planned) == expected);
    CHECK(planned.said == Containing{"warning: XRT would "});
  };
  check(cores_by_tile("all:all:stalls"), all_stalls);
  check(cores_by_tile("stalls"), all_stalls);
  check(cores_by_graph("all:stalls"), all_stalls);
  check(profiled("tile_based_memory_tile_metrics={10,0}:input_channels:3"),
        "(10,1) memory_tile input_channels spill 3");
  check(profiled("graph_based_interface_tile_metrics=top:OFM:0:packets"), "(14,0) interface packets drain 1");
  check(profiled("tile_based_interface_tile_metrics=10:input_stalls:0:4"),
        "(10,0) interface input_stalls in0 0; (10,0) interface input_stalls in1 4");
  check(plan_section(Purpose::trace, "tile_based_memory_tile_metrics=11:14:output_channels:1:2"),
        "(11,2) memory_tile output_channels far 1 2");
}

TEST_CASE("the kind of an entry decides which wins, and the plan shows its line [case 14]") {
  const Planned planned = profiled(
      "tile_based_aie_metrics={10,0}:stalls; "
      "{10,0}:{10,1}:events\ngraph_based_aie_metrics=top:all:execution;all:all:heat_map");
  CHECK(summary(planned) == "(10,3) core stalls first; (10,4) core events second; (11,3) core execution third");
  CHECK(planned.plan.profile->entries.at(2).origin.line == 5);
  CHECK(planned.said == Containing{"note: '{10,0}:{10,1}:events' gives way to '{10,0}:stalls' of line 4 on (10,3)\n"});
  CHECK(planned.said == Containing{"warning: 'all:all:heat_map' gives way to 'top:all:execution' of line 5 on (10,3), "
                                   "(10,4), (11,3), so it has no effect"});
  CHECK(summary(profiled("tile_based_aie_metrics=all:stalls\ngraph_based_aie_metrics=top:first:events")) == all_stalls);

  const Planned twice = plan_section(Purpose::trace, "tile_based_aie_tile_metrics={10,0}:functions;{10,0}:execution");
  CHECK(summary(twice) == "(10,3) core execution first");
  CHECK(twice.said == Containing{"warning: '{10,0}:functions' gives way to '{10,0}:execution'"});
}

TEST_CASE("off, or an empty set, takes tiles out again") {
  CHECK(summary(cores_by_tile("{10,0}:off;all:stalls;{10,1}:")) == "(11,3) core stalls third");
}

TEST_CASE("a DMA throughput set takes the tile's other module too, unless that has a set of its own") {
  const std::string both = "(10,3) core s2mm_throughputs first 1; (10,3) memory s2mm_throughputs first 1";
  CHECK(summary(cores_by_graph("top:first:s2mm_throughputs:1")) == both);
  CHECK(summary(profiled("graph_based_aie_memory_metrics=top:first:s2mm_throughputs:1")) == both);
  const Planned kept =
      profiled("graph_based_aie_metrics=top:first:stalls\ngraph_based_aie_memory_metrics=top:first:mm2s_throughputs");
  CHECK(summary(kept) == "(10,3) core stalls first; (10,3) memory mm2s_throughputs first 0");
  CHECK(kept.said == Containing{"'top:first:stalls' is kept, but XRT would replace it"});
}

TEST_CASE("without metadata, all is the whole partition and tiles are taken by number") {
  const Planned whole = plan_section(Purpose::profile, "tile_based_aie_metrics=all:stalls", board_design("vck190"));
  CHECK(whole.plan.profile.value().entries.size() == 400);
  CHECK(whole.said == Containing{"'all' is every tile of its kind in columns 0 to 49"});

  const Design placed = bare_design(find_board("npu1")->geometry, {.first = ArrayColumn{2}, .width = 1});
  const auto on_npu = [&](const std::string& settings) { return plan_section(Purpose::profile, settings, placed); };
  CHECK(summary(on_npu("tile_based_aie_metrics={0,3}:stalls")) == "(2,5) core stalls");
  CHECK(summary(on_npu("tile_based_interface_tile_metrics=all:output_stalls")) == "(2,0) interface output_stalls 0");
  CHECK(on_npu("tile_based_aie_metrics={1,0}:stalls").said == Containing{"outside the design's partition"});
  CHECK(on_npu("graph_based_aie_metrics=g:all:stalls").said == Containing{"npu1 has no design metadata"});
}

TEST_CASE("metadata that maps no tiles still serves graphs, and memory tiles by number") {
  Design design = sample_design();
  design.kernels.clear();
  design.buffers.clear();
  design.lacks_tile_mapping = true;
  const auto plan = [&](const std::string& settings) { return plan_section(Purpose::profile, settings, design); };
  CHECK(plan("graph_based_aie_metrics=top:all:stalls").plan.profile.value().entries.size() == 3);
  CHECK(plan("graph_based_aie_metrics=top:first:stalls").said == Containing{"has no names of kernels"});
  CHECK(summary(plan("tile_based_memory_tile_metrics={5,0}:mem_trace")) == "(5,1) memory_tile mem_trace");
}

}  // namespace aieutil::testing
