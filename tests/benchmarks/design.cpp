// Reads and describes the largest public design, if $AIEUTIL_TEST_DESIGNS holds it, and one of our own that fills an
// NPU2's program memory in each of 8 configurations. Fails if a whole `examine -r design` takes 100 ms.

#include <fmt/core.h>

#include <filesystem>

#include "base/units.hpp"
#include "support/compiled_writer.hpp"
#include "support/design_builder.hpp"
#include "support/files.hpp"
#include "support/process_cost.hpp"

using namespace aieutil;
using namespace aieutil::testing;
namespace fs = std::filesystem;

namespace {

constexpr double limit_ms = 100;

std::string full_xclbin() {
  DesignBuilder builder("npu2");
  for (unsigned column = 0; column < 8; ++column) {
    builder.route(tile_at(column, 0), 0, tile_at(column, 5), 0);
    for (unsigned row = 2; row < 6; ++row) {
      builder.ring(tile_at(column, row), {DmaDirection::s2mm, 0}, 0, 16, 0, 1024, 0);
      builder.set_program(tile_at(column, row), std::vector<std::uint32_t>(4096, column + row));
    }
  }
  compiled::CompiledDesign design = design_of(builder, builder, 8);
  design.configurations.resize(8, builder.configuration());
  return xclbin_bytes(design);
}

bool is_quick(const std::string& title, const std::string& path) {
  const ProcessCost cost = median_cost(11, {build_path("aieutil"), "examine", "-r", "design", "--design", path});
  const ProcessCost yardstick = median_cost(11, {"md5sum", path});
  fmt::print("{}, {}: {:.1f} ms, {:.1f} MiB; {:.1f} times md5sum\n", title, format_bytes(fs::file_size(path)),
             1e3 * cost.cpu_seconds, cost.peak_mib, cost.cpu_seconds / yardstick.cpu_seconds);
  return 1e3 * cost.cpu_seconds < limit_ms;
}

}  // namespace

int main() {
  const ScratchFolder scratch;
  bool passes = true;
  if (const std::optional<std::string> root = designs_path("")) {
    fs::path largest;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(*root)) {
      if (file.path().extension() != ".xclbin") continue;
      if (largest.empty() || file.file_size() > fs::file_size(largest)) largest = file.path();
    }
    passes = is_quick("The largest public design", largest.string());
  }
  passes = is_quick("A full NPU2, 8 times", scratch.write("full.xclbin", full_xclbin())) && passes;
  return passes ? 0 : 1;
}
