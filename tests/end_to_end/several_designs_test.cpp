// One design from several files.

#include "end_to_end/case_shell.hpp"
#include "support/trace_words.hpp"

namespace aieutil::testing {
namespace {

constexpr std::string_view scaling_core = R"(aie.device(npu1_1col) { %t = aie.tile(0, 2)
  aie.core(%t) { func.call @scale() : () -> () }
  aie.trace @t(%t) { aie.trace.event<"INSTR_EVENT_0"> aie.trace.event<"INSTR_EVENT_1"> } })";

/// A transaction that writes the first four slots of core (0,2).
std::string slots_transaction(std::uint32_t slots) { return as_bytes({0x06030001, 0x101, 1, 28, 0, 0x2340E0, slots}); }

/// The design has run in column 3, and its core has raised an error.
void write_run_in_column_3(const Shell& shell) {
  shell.write("d.mlir", scaling_core);
  shell.write("t", as_hex_lines(in_packets(trace_header(3, 2), FrameWriter().start(0).event(1, 9).stop().words())));
  shell.write("k.log", "[ 5.000000] amdxdna 0000:c5:00.1: Row: 2, Col: 3, module 1, event ID 65, category 3\n");
}

TEST_CASE("a tile has the same name in every report, at the place that the trace shows") {
  const CaseShell shell;
  write_run_in_column_3(shell);
  const std::string both = shell.ok("aieutil examine -i k.log t --design d.mlir -r error -f csv");
  CHECK(both == Containing{"scale"});
  CHECK(shell.pick("aieutil examine -i k.log t --design d.mlir", ".trace.streams[0].name") == R"("scale")");
  const std::string alone = shell.ok("aieutil examine -i k.log --design d.mlir 2>&1");
  CHECK(alone == Containing{"as if it began at column 1"});
  CHECK(alone.find("scale") == std::string::npos);
}

TEST_CASE("each file adds what it knows, in any order, and two that disagree are refused") {
  const CaseShell shell;
  write_run_in_column_3(shell);
  shell.write("names.mlir", scaling_core.substr(0, scaling_core.find("aie.trace @t")));
  shell.write("insts.bin", slots_transaction(0x2221));
  shell.write("other.bin", slots_transaction(0x1A21));
  for (const char* files :
       {"names.mlir --design insts.bin", "insts.bin --design names.mlir", "d.mlir --design insts.bin"}) {
    CHECK(shell.pick(fmt::format("aieutil examine -i t --design {}", files),
                     ".trace.streams[0] | [.name, .events[0].name]") == R"(["scale","INSTR_EVENT_0"])");
  }
  CHECK(shell.run("aieutil examine -i t --design d.mlir --design other.bin").err ==
        Containing{"other.bin and d.mlir are not of one design"});
  CHECK(shell.run("sed s/scale/gate/ d.mlir > e.mlir; aieutil examine -i t --design d.mlir --design e.mlir").err ==
        Containing{"d.mlir has a core on (0,2) that calls 'scale', and e.mlir has not"});
  CHECK(shell.run("aieutil examine -i t --design d.mlir --board npu2").err == Containing{"d.mlir is for npu1"});
}

TEST_CASE("configure takes MLIR, and an xclbin learns its array from the other files") {
  const CaseShell shell;
  shell.write("d.mlir", scaling_core);
  const std::string dry_run = "aieutil configure profile --dry-run --set tile_based_aie_metrics=all:stalls --design ";
  CHECK(shell.ok(dry_run + "d.mlir") == Containing{"scale"});
  const std::string xclbin = shell_word(source_path("tests/fuzz/seeds/design/bare.xclbin"));
  CHECK(shell.ok(dry_run + xclbin + " --design d.mlir") == Containing{"scale"});
}

}  // namespace
}  // namespace aieutil::testing
