// Against designs that real compilers built. Their expected values come from the MLIR, not from the binaries.

#include "array/register_image.hpp"
#include "base/json.hpp"
#include "check/rig.hpp"
#include "formats/design/core_survey.hpp"
#include "formats/design/design_file.hpp"
#include "support/files.hpp"

namespace aieutil::testing {
namespace {

std::vector<std::string> lock_operations(const Design& design, Tile tile, std::size_t count) {
  const scalar::Interpreter interpreter =
      design::interpreter_of(RegisterImage(design.compiled->configurations.at(0)), design.geometry, tile);
  scalar::State state;
  std::vector<std::string> operations;
  while (operations.size() < count) {
    const scalar::Step step = interpreter.next(state);
    if (step.kind == scalar::StepKind::done || step.kind == scalar::StepKind::gave_up) break;
    if (step.kind != scalar::StepKind::acquire && step.kind != scalar::StepKind::release) continue;
    const scalar::TileLock lock = scalar::lock_of(tile, step.lock).value();
    operations.push_back(fmt::format("{} {},{}:{} {}", name_of(step.kind), lock.tile.column.value, lock.tile.row.value,
                                     lock.lock, step.value));
  }
  return operations;
}

}  // namespace

TEST_CASE("real programs take their locks in the order of their MLIR, and get the expected verdicts") {
  for (const std::string name : {"npu1-one-core", "npu1-chess-traced", "npu1-gemm-shared-locks", "npu2-chess-one-core",
                                 "npu1-hang-empty-descriptor", "npu1-edge-detect-2023", "npu2-attention"}) {
    const std::optional<std::string> folder = designs_path(name);
    if (!folder) return;
    CAPTURE(name);
    const Json expected = Json::parse(read_file(*folder + "/expected.json"));
    const Design design = read_design(design_files({*folder}));
    for (const Json& core : expected.value("cores", Json::array())) {
      const auto operations = core.at("first_lock_operations").get<std::vector<std::string>>();
      const Tile tile = tile_at(core.at("tile").at(0).get<unsigned>(), core.at("tile").at(1).get<unsigned>());
      CHECK(lock_operations(design, tile, operations.size()) == operations);
    }
    const auto verdict = expected.at("verdict").get<std::string>();
    CHECK(name_of(check::check_design(design).verdict) == verdict);
    // That MLIR is not lowered.
    if (name == "npu1-edge-detect-2023") continue;
    CHECK(name_of(check::check_design(read_design(design_files({*folder + "/design.mlir"}))).verdict) == verdict);
  }
}

TEST_CASE("MLIR whose run was traced on silicon finishes") {
  for (const char* name : {"traces/npu2-scalar-kernel", "traces/npu2-gemm-complete", "budgets/starved"}) {
    const std::optional<std::string> path = data_path(std::string(name) + "/design.mlir");
    if (!path) return;
    CHECK(check::check_design(read_design(design_files({*path}))).summary == "It finishes, and so does a second run.");
  }
}

}  // namespace aieutil::testing
