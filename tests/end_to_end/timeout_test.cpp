// A hang of a compiled design, explained from a log and from a saved report. The design's instructions are a
// descriptor, a patch and a start for the input (0 to 2) and for the output (3 to 5), and the wait (6).
#include "end_to_end/pipeline.hpp"
#include "support/compiled_writer.hpp"
#include "support/core_assembler.hpp"
#include "support/design_builder.hpp"

namespace aieutil::testing {
namespace {

class TimeoutShell : public PipelineShell {
 public:
  TimeoutShell() {
    write_build("good", "");
    write_build("greedy", "acquire 49 -1; release 48 1;");
  }

  [[nodiscard]] std::string timeouts(unsigned index, std::string_view design, std::string_view filter) const {
    write("log",
          fmt::format("[XRT] ERROR: run failed (ERT_CMD_STATE_TIMEOUT)\ntxn_op_idx = {:#x}\nctx_pc = 0x10\n", index));
    return pick(fmt::format("aieutil examine -i log --design {}", design), fmt::format(".timeouts | {}", filter));
  }

 private:
  void write_build(const std::string& folder, std::string_view more) const {
    const std::string text =
        fmt::format("forever; {} acquire 49 -1; acquire 50 -1; release 48 1; release 51 1; end", more);
    const compiled::CompiledDesign design = one_core_design("npu2", assemble(Generation::aie2p, text).words);
    write(folder + "/final.xclbin", xclbin_bytes(design));
    write(folder + "/insts.bin", instruction_bytes(design.geometry, design.sequences[0]));
  }
};

}  // namespace

TEST_CASE("a time-out in a log gets its instruction, what that waits for, and what check finds") {
  const TimeoutShell shell;
  CHECK(shell.timeouts(6, "greedy", ".stops[0] | [.instruction, .text, .waiting_instruction]") ==
        R"x([6,"wait for S2MM 0 of (0,0)",6])x");
  CHECK(shell.timeouts(6, "greedy", ".stops[0].waits_for") ==
        Containing{"of instruction 5 (start S2MM 0 of (0,0) at descriptor 1: 512 bytes"});
  const std::string text = shell.ok("aieutil examine -i log --design greedy | tr -s ' \n' ' '");
  for (const char* part :
       {"it stopped at instruction 6", "that is unconfirmed", "check also stops at instruction 6", "It hangs"})
    CHECK(text == Containing{part});
  CHECK(shell.timeouts(4, "good", "[.stops[0].waiting_instruction, .check.verdict]") == R"([6,"finishes"])");
  CHECK(shell.timeouts(7, "good", ".stops[0].text") == "null");
  CHECK(shell.timeouts(UINT32_MAX, "greedy", "[.stops, .check.verdict]") == R"([[],"hangs"])");
  CHECK(shell.timeouts(6, "good/final.xclbin", ".notes[0]") == Containing{"give the instruction stream"});
}

TEST_CASE("the compiled design gives a report without routes the chain that the device gives") {
  const TimeoutShell shell;
  shell.ok(
      "aieutil sim load greedy; aieutil sim run; aieutil examine -d sim -r aie aiemem aieshim --verbose > state.txt");
  constexpr std::string_view way = "[.bottleneck.chain[] | .column, .row, .through]";
  const std::string live = shell.pick("aieutil examine -d sim -r bottleneck", way);
  CHECK(live == Containing{"MM2S 0 of memory(0,1)"});
  CHECK(shell.pick("aieutil examine -i state.txt --design greedy", way) == live);
}

}  // namespace aieutil::testing
