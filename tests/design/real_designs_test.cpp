// The compiler's real output. The counts are those that were recorded with the files.
#include "formats/design/design_file.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/planning.hpp"

namespace aieutil::testing {
namespace {

struct RealDesign {
  std::string_view file;
  /// Cores, kernels, buffers, ports and trace channels; or a part of the error.
  std::string_view outcome;
};

constexpr auto real_designs = std::to_array<RealDesign>({
    {"aie-vc1902-1core.json", "aie 1 1 0 3 0"},
    {"aie-vc1902-12core.json", "aie 12 12 0 10 0"},
    {"aie-vc1902-stencil-6plio.json", "aie 3 3 0 6 0"},
    {"aie-vc1902-stencil-9plio.json", "aie 3 3 0 9 0"},
    {"aieml-ve2802-trace16.json", "aie-ml 2 2 0 2 16"},
    {"aieml-ve2302-control.json", "aie-ml 1 1 0 2 4"},
    {"aieml-ve2302-trace-v2.json", "aie-ml 1 1 0 2 4"},
    {"aieml-ve2302.xclbin", "aie-ml 1 1 0 2 4"},
    {"x86sim-no-driver-config.json", "x86 simulation"},
    {"npu1-1x4.json", "aie-ml 4 4 2 5 0"},
    {"npu1-4x4.json", "aie-ml 16 16 8 20 0"},
    {"npu1-gemm-4x4.json", "aie-ml 16 16 4 12 0"},
    {"npu1-1core-5col.json", "aie-ml 1 1 2 2 0"},
    {"npu1-1core-5col.xclbin", "aie-ml 1 1 2 2 0"},
    {"npu1-no-metadata.xclbin", "add --board"},
    {"npu4-square-cube.json", "aie2p 2 2 0 4 0"},
    {"npu4-square-cube.xclbin", "aie2p 2 2 0 4 0"},
    {"npu4-1core-2buffers.json", "aie2p 1 1 2 2 0"},
    {"npu4-1core-2buffers.xclbin", "aie2p 1 1 2 2 0"},
    {"npu4-4x2.json", "aie2p 8 8 2 6 0"},
    {"npu4-4x4-dpu.json", "aie2p 16 16 8 20 0"},
    {"npu4-4x4.json", "aie2p 16 16 4 12 0"},
    {"npu4-8col-no-tilemapping.json", "aie2p 32 0 0 0 0"},
    {"npu4-4x4-no-tilemapping.json", "aie2p 16 0 0 0 0"},
});

}  // namespace

TEST_CASE("each real design loads with what it is known to hold") {
  const std::optional<std::string> folder = data_path("designs");
  if (!folder) return;
  for (const RealDesign& each : real_designs) {
    std::string outcome;
    outcome += error_from([&] {
      const Design design = read_design({open_source(fmt::format("{}/{}", *folder, each.file))});
      outcome =
          fmt::format("{} {} {} {} {} {}", name_of(design.geometry.generation), design.graphs.at(0).cores.size(),
                      design.kernels.size(), design.buffers.size(), design.ports.size(), design.trace_channels.size());
    });
    CAPTURE(each.file);
    CHECK(outcome == Containing{std::string(each.outcome)});
  }
}

TEST_CASE("names in real designs lead to the tiles that the compiler chose") {
  const std::optional<std::string> folder = data_path("designs");
  if (!folder) return;
  const auto load = [&](std::string_view file) {
    return read_design({open_source(fmt::format("{}/{}", *folder, file))});
  };
  const auto cores = [&](std::string_view file, const std::string& names) {
    return summary(plan_section(Purpose::profile, "graph_based_aie_metrics=" + names + ":stalls", load(file)));
  };
  const auto port = [&](std::string_view file, const std::string& names) {
    const PlanEntry entry =
        plan_section(Purpose::profile, "graph_based_interface_tile_metrics=" + names + ":packets", load(file))
            .plan.profile.value()
            .entries.at(0);
    return to_string(entry.unit.tile) + " " + to_string(entry.events.at(0).port.value());
  };
  const std::string reducers = cores("aie-vc1902-12core.json", "aie_graph:reduce_vec_kernel_function");
  CHECK(reducers.starts_with("(23,2) core"));
  CHECK(reducers == Containing{"; (25,2) core"});
  CHECK(cores("aie-vc1902-12core.json", "aie_graph:joint_entropy[1]") == "(25,1) core stalls joint_entropy[1]");
  CHECK(port("aie-vc1902-12core.json", "aie_graph:out_plio_1") == "(24,0) master SOUTH 4");
  CHECK(port("aie-vc1902-12core.json", "aie_graph:out_1") == "(24,0) master SOUTH 4");
  CHECK(cores("aieml-ve2802-trace16.json", "mygraph:first") == "(19,3) core stalls first");
  CHECK(cores("aieml-ve2802-trace16.json", "mygraph:simple") == "(18,3) core stalls second; (19,3) core stalls first");
  CHECK(port("npu4-square-cube.json", "gr:gm_in") == "(2,0) slave SOUTH 3");
  CHECK(load("npu4-square-cube.json").ports.at(0).channel == DmaChannel{DmaDirection::mm2s, 0});
  CHECK(cores("npu1-4x4.json", "pe_4x4.col0.core1:all") == "(1,3) core stalls CoreRow0");

  std::string channels;
  for (const TraceChannel& each : load("aieml-ve2302-control.json").trace_channels) {
    channels += fmt::format("{} {}; ", each.tile.column.value, to_string(each.channel));
  }
  CHECK(channels == "6 S2MM 0; 7 S2MM 0; 10 S2MM 0; 7 S2MM 1; ");
  const Design bare =
      read_design({open_source(*folder + "/npu1-no-metadata.xclbin")}, {}, find_board("npu1")->geometry);
  CHECK(bare.partition == Partition{ArrayColumn{1}, 1});
}

}  // namespace aieutil::testing
