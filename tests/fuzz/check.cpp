// Lowered MLIR, through the lowering, the rules and the run; and the same bytes as a core's program.
#include "check/check.hpp"

#include <cstring>

#include "formats/design/core_survey.hpp"
#include "formats/design/design_file.hpp"
#include "support/fuzzing.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::vector<std::uint32_t> code(std::min<std::size_t>(size / 4, 4096));
  if (!code.empty()) std::memcpy(code.data(), data, 4 * code.size());
  static_cast<void>(
      design::survey_core(scalar::Interpreter(size % 2 == 0 ? Generation::aie_ml : Generation::aie2p, code), {}));
  return testing::fuzz_reader(
      data, size, [](const SharedSource& source) { static_cast<void>(check::check_design(read_design({source}))); });
}
