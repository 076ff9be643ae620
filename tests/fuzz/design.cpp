// An xclbin or the compiler's metadata. What loads must pass the checks of a stored design, and must plan.
#include <cstdlib>

#include "base/json.hpp"
#include "formats/design/design_file.hpp"
#include "support/fuzzing.hpp"
#include "support/planning.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return testing::fuzz_reader(data, size, [size](const SharedSource& source) {
    const bool with_board = looks_like_design(*source) && size % 2 == 0;
    const Design design =
        read_design({source}, {}, with_board ? std::optional(find_board("npu1")->geometry) : std::nullopt);
    try {
      design.validate(JsonField(Json(), "design"));
      static_cast<void>(testing::plan_ini(
          "", design,
          {.overrides = {"graph_based_aie_metrics=all:all:s2mm_throughputs;top:fir:stalls",
                         "profile.tile_based_memory_tile_metrics=all:output_channels",
                         "profile.tile_based_interface_tile_metrics=all:packets",
                         "trace.graph_based_memory_tile_metrics=all:s:input_channels",
                         "trace.tile_based_interface_tile_metrics=all:input_ports_details", "start_time=1ms"}}));
    } catch (const Error&) {
      std::abort();
    }
  });
}
