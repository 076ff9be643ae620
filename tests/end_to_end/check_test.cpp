#include <doctest/doctest.h>

#include "base/json.hpp"
#include "base/text.hpp"
#include "support/compiled_writer.hpp"
#include "support/core_assembler.hpp"
#include "support/design_builder.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {

TEST_CASE("check takes a build folder or its files, and exits with status 3 only for a hang") {
  const Shell shell;
  const auto build = [&](const std::string& folder, std::string_view loop) {
    const std::string text = fmt::format("{}; acquire 49 -1; acquire 50 -1; release 48 1; release 51 1; end", loop);
    const compiled::CompiledDesign design = one_core_design("npu2", assemble(Generation::aie2p, text).words);
    shell.write(folder + "/final.xclbin", xclbin_bytes(design));
    shell.write(folder + "/insts.bin", instruction_bytes(design.geometry, design.sequences[0]));
  };
  build("good", "forever");
  build("bad", "repeat 3");
  CHECK(shell.json("aieutil check good -f json").at("verdict") == "finishes");
  CHECK(shell.json("aieutil check good/final.xclbin -f json").at("verdict") == "unknown");

  const Outcome hang = shell.run("aieutil check bad/insts.bin bad/final.xclbin -o bad.json");
  CHECK(hang.status == 3);
  for (const std::string_view line : split(hang.out, '\n')) CHECK(line.size() <= 80);
  const Json report = shell.json("cat bad.json");
  CHECK(
      report.at("summary") ==
      "It hangs: instruction 6 waits for 4 buffers from S2MM 0 of (0,0), but the program of core (0,2) ends after 3.");
  CHECK(report.at("findings").at(0).at("rule") == "core-ended");
  CHECK(report.at("findings").at(0).at("row") == 2);
  CHECK(report.at("findings").at(0).at("instruction") == 6);
  CHECK(report.at("chain").at(1).at("name") == "core (0,2)");

  CHECK(shell.run("aieutil check").status == 2);
  CHECK(shell.run("aieutil check missing").status == 1);
}

}  // namespace aieutil::testing
