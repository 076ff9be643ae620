// Plans a full VCK190, from the bytes of the metadata and the ini to the plan's JSON: 400 kernels and 100 ports,
// profiled and traced in every module. Fails if reading and planning take 50 ms.
#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "base/json.hpp"
#include "base/text.hpp"
#include "formats/design/design_file.hpp"
#include "render/plan/plan.hpp"
#include "support/planning.hpp"

using namespace aieutil;

namespace {

constexpr unsigned columns = 50;
constexpr unsigned core_rows = 8;
constexpr double limit_ms = 50;

std::string full_metadata() {
  std::vector<std::string> kernels;
  std::vector<std::string> ports;
  for (unsigned column = 0; column < columns; ++column) {
    for (unsigned row = 0; row < core_rows; ++row) {
      kernels.push_back(fmt::format(R"({{"graph": "top.c{0}", "column": {0}, "row": {1}, "function": "fir.k{0}_{1}"}})",
                                    column, row));
    }
    for (const unsigned output : {0U, 1U}) {
      ports.push_back(fmt::format(
          R"({{"name": "top.p{0}_{1}", "shim_column": {0}, "slaveOrMaster": {1}, "stream_id": 0}})", column, output));
    }
  }
  return fmt::format(
      R"({{"aie_metadata": {{"driver_config": {{"hw_gen": 1, "num_rows": 9, "num_columns": 50, "aie_tile_row_start": 1}},)"
      R"("TileMapping": {{"AIEKernelToTileMapping": [{}]}}, "PLIOs": [{}]}}}})",
      join(kernels, ","), join(ports, ","));
}

std::string ini_with(const std::string& core_setting) {
  return "[Debug]\naie_profile = true\naie_trace = true\n[AIE_profile_settings]\n" + core_setting +
         "\ntile_based_aie_memory_metrics = all:conflicts\n"
         "tile_based_interface_tile_metrics = all:input_throughputs; all:output_throughputs\n"
         "[AIE_trace_settings]\ngraph_based_aie_tile_metrics = top:all:all_stalls\n"
         "tile_based_interface_tile_metrics = all:input_output_ports_stalls\n";
}

std::string an_entry_for_each_kernel() {
  std::string setting = "graph_based_aie_metrics = ";
  for (unsigned tile = 0; tile < columns * core_rows; ++tile) {
    setting += fmt::format("top:k{}_{}:heat_map;", tile / core_rows, tile % core_rows);
  }
  return setting;
}

/// The median processor time of eleven runs.
template <typename Work>
double milliseconds_of(Work work) {
  std::array<double, 11> times{};
  for (double& time : times) {
    const std::clock_t start = std::clock();
    work();
    time = 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

bool measure(std::string_view title, const std::string& ini) {
  const std::string metadata = full_metadata();
  testing::Planned planned;
  const double planning =
      milliseconds_of([&] { planned = testing::plan_ini(ini, parse_design_metadata(metadata, "full")); });
  std::string json;
  const double rendering = milliseconds_of([&] { json = dump_json(plan_json(planned.plan, Generation::aie)); });
  const std::size_t entries = planned.plan.profile.value().entries.size() + planned.plan.trace.value().entries.size();
  fmt::print("{:<26} {} entries: read and plan {:.1f} ms ({:.0f}% of the limit), JSON {:.1f} ms\n", title, entries,
             planning, 100 * planning / limit_ms, rendering);
  return !planned.failed && planning < limit_ms;
}

}  // namespace

int main() {
  const bool by_all = measure("'all' selectors", ini_with("tile_based_aie_metrics = all:heat_map"));
  const bool by_name = measure("a selector for each kernel", ini_with(an_entry_for_each_kernel()));
  return by_all && by_name ? 0 : 1;
}
