// A trace that is set up from a design's binary alone, and then played on the simulator in place of its instructions.
#include <fmt/core.h>

#include "base/json.hpp"
#include "support/checks.hpp"
#include "support/compiled_writer.hpp"
#include "support/core_assembler.hpp"
#include "support/design_builder.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {
namespace {

constexpr const char* set_up_trace =
    "aieutil configure trace --dry-run -f transaction -o traced.bin --design design.xclbin --design insts "
    "--set buffer_size=64K --set tile_based_aie_tile_metrics=all:all_stalls ";

/// Four calls of a kernel in each run, between the buffer arguments 0 and 1.
compiled::CompiledDesign four_calls() {
  const char* program = "forever; acquire 49 -1; acquire 50 -1; call k; release 48 1; release 51 1; end; kernel k";
  return one_core_design("npu1", assemble(find_board("npu1")->geometry.generation, program).words);
}

/// As mlir-aie does it: a route for packet id 2 from the core alone, and a transfer into argument 4.
compiled::CompiledDesign with_own_trace(compiled::CompiledDesign design) {
  DesignBuilder routes("npu1");
  routes.connect_packets(tile_at(0, 2), slave_port(PortKind::trace, 0), master_port(PortKind::south, 3), 2);
  routes.connect_packets(tile_at(0, 1), slave_port(PortKind::north, 3), master_port(PortKind::south, 3), 2);
  routes.connect_packets(tile_at(0, 0), slave_port(PortKind::north, 3), master_port(PortKind::south, 3), 2);
  routes.write(tile_at(0, 0), Offset{0x1F004}, {0x40}, 0xC0);
  const compiled::Configuration added = routes.configuration();
  std::ranges::copy(added.writes, std::back_inserter(design.configurations[0].writes));

  DesignBuilder run("npu1");
  run.write(tile_at(0, 2), Offset{0x340D0}, {0x10000});
  run.write(tile_at(0, 2), Offset{0x340D4}, {2});
  run.write(tile_at(0, 2), Offset{0x340E0}, {0x2221});
  run.host_transfer(0, {DmaDirection::s2mm, 1}, 15, 4, 8192);
  for (const compiled::Instruction& each : design.sequences[0].instructions) run.add(each.operation);
  design.sequences = {run.sequence()};
  return design;
}

void write_design(const Shell& shell, const compiled::CompiledDesign& design) {
  shell.write("design.xclbin", xclbin_bytes(design));
  shell.write("insts", instruction_bytes(design.geometry, design.sequences[0]));
}

/// What the application would do with traced.bin. The report must be whole.
Json play_and_decode(const Shell& shell) {
  shell.ok("aieutil sim load design.xclbin traced.bin && aieutil sim run --save-trace saved");
  const Json trace = shell.json("aieutil examine -i saved --design traced.bin -f json")["devices"][0]["trace"];
  CHECK_MESSAGE(trace["complete"] == true, trace["findings"].dump());
  return trace["streams"];
}

/// Of the event with this name, in all streams of one module.
std::uint64_t total_of(const Json& streams, std::string_view module, std::string_view event, const char* figure) {
  std::uint64_t total = 0;
  for (const Json& stream : streams) {
    for (const Json& each : stream["events"]) {
      if (stream["module"] == std::string(module) && each["name"] == std::string(event))
        total += each[figure].get<std::uint64_t>();
    }
  }
  return total;
}

}  // namespace

TEST_CASE("a design that was built without trace is traced by new instructions alone") {
  const Shell shell;
  write_design(shell, four_calls());
  const Outcome refused = shell.run(set_up_trace);
  CHECK(refused.status == 1);
  CHECK(refused.err == Containing{"the design has no trace route from here; add --route"});

  const Outcome outcome =
      shell.run(fmt::format("{} --route --set tile_based_interface_tile_metrics=0:input_ports", set_up_trace));
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(outcome.err == Containing{"trace buffer of 65536 bytes as buffer argument 2,"});
  const Json streams = play_and_decode(shell);
  CHECK(streams.size() == 3);
  CHECK(total_of(streams, "memory", "INSTR_CALL", "intervals") == 4);
  CHECK(total_of(streams, "interface", "PORT_RUNNING_0", "cycles_high") == 1024 / 4);
}

TEST_CASE("a design that takes every stream down from its cores is told so") {
  compiled::CompiledDesign design = four_calls();
  DesignBuilder more("npu1");
  for (unsigned lane = 1; lane < 4; ++lane)
    more.connect(tile_at(0, 2), slave_port(PortKind::north, lane), master_port(PortKind::south, lane));
  const compiled::Configuration added = more.configuration();
  std::ranges::copy(added.writes, std::back_inserter(design.configurations[0].writes));
  const Shell shell;
  write_design(shell, design);
  CHECK(shell.run(fmt::format("{} --route", set_up_trace)).err ==
        Containing{"leaves no stream from row 2 down to row 1 free, of 4 in each column"});
}

TEST_CASE("a design's own trace route, packet id and buffer argument are used") {
  const Shell shell;
  write_design(shell, with_own_trace(four_calls()));
  SUBCASE("by the core's unit, if only that has a route") {
    const Outcome outcome = shell.run(set_up_trace);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(outcome.err == Containing{"only the core has a trace route"});
    CHECK(outcome.err ==
          Containing{"without their own trace. Pass a zeroed trace buffer of 65536 bytes as buffer argument 4,"});
    const Json streams = play_and_decode(shell);
    CHECK(streams.size() == 1);
    CHECK(total_of(streams, "core", "LOCK_STALL", "cycles_high") > 0);
  }
  SUBCASE("and joined by other units, if no channel is left for them") {
    shell.ok(fmt::format("{} --route --set tile_based_memory_tile_metrics=all:input_channels", set_up_trace));
    const Json streams = play_and_decode(shell);
    CHECK(streams.size() == 3);
    CHECK(total_of(streams, "memory_tile", "DMA_S2MM_SEL0_FINISHED_BD", "intervals") == 1024 / 256);
  }
}

TEST_CASE("a route into the PL is seen in a Versal design's binary") {
  DesignBuilder routes("vek280");
  SwitchPort slave = slave_port(PortKind::trace, 0);
  for (unsigned row = 4; row-- > 0; slave = slave_port(PortKind::north, 0)) {
    routes.connect_packets(tile_at(8, row), slave, master_port(PortKind::south, 0), 5);
  }
  const Shell shell;
  shell.write("design.pdi", pdi_bytes(routes.geometry(), routes.configuration().writes));
  const Outcome outcome = shell.run(
      "aieutil configure trace --dry-run --board vek280 --design design.pdi --set "
      "'tile_based_aie_tile_metrics={8,0}:execution'");
  CHECK(outcome.status == 0);
  CHECK(outcome.err == Containing{"(8,3) core: the trace route ends in the PL, below column 8"});
}

TEST_CASE("a real design's own trace is replaced, on its route") {
  const std::optional<std::string> folder = designs_path("npu1-chess-traced");
  if (!folder) return;
  const Shell shell;
  shell.ok(fmt::format("cp {0}/design.xclbin . && cp {0}/insts.txt insts && {1}", shell_word(*folder), set_up_trace));
  // 512 x 480 x 480 in tiles of 64 x 120 x 96: 8 x 5 results, each zeroed once and multiplied into four times.
  CHECK(total_of(play_and_decode(shell), "core", "INSTR_CALL", "intervals") == 8 * 5 * (1 + 4));
}

TEST_CASE("real designs are traced by new instructions, to the word") {
  // The bytes that each design's MLIR sends to the first input of its core.
  for (const auto& [name, instructions, bytes] :
       {std::tuple{"npu1-one-core", "insts.txt", 512U}, std::tuple{"npu2-chess-one-core", "insts.bin", 256U}}) {
    const std::optional<std::string> folder = designs_path(name);
    if (!folder) return;
    const Shell shell;
    shell.ok(
        fmt::format("cp {0}/design.xclbin . && cp {0}/{1} insts && {2} --route --set "
                    "tile_based_interface_tile_metrics=0:input_ports",
                    shell_word(*folder), instructions, set_up_trace));
    CHECK(total_of(play_and_decode(shell), "interface", "PORT_RUNNING_0", "cycles_high") == bytes / 4);
  }
}

}  // namespace aieutil::testing
