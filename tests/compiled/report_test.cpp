#include <doctest/doctest.h>

#include "array/core/assembler.hpp"
#include "base/text.hpp"
#include "compiled/sample_build.hpp"
#include "render/writers/terminal_page.hpp"
#include "support/checks.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {
namespace {

constexpr DmaChannel s2mm_0{.direction = DmaDirection::s2mm};
constexpr DmaChannel mm2s_0{.direction = DmaDirection::mm2s};

Design from_files(const compiled::CompiledDesign& design, std::string_view mlir = "") {
  std::vector<SharedSource> files;
  if (!mlir.empty()) files.push_back(memory_source("a.mlir", std::string(mlir)));
  if (!design.configurations.empty()) files.push_back(memory_source("a.xclbin", xclbin_bytes(design)));
  for (const compiled::InstructionSequence& sequence : design.sequences) {
    files.push_back(memory_source("insts.bin", instruction_bytes(design.geometry, sequence)));
  }
  return read_design(files);
}

/// The members at these JSON pointers, a line for each element.
std::string listed(const Json& list, std::initializer_list<const char*> pointers) {
  std::string text;
  for (const Json& each : list) {
    for (const char* pointer : pointers) {
      const Json& member = each.at(Json::json_pointer(pointer));
      text += (member.is_string() ? member.get<std::string>() : member.dump()) + " ";
    }
    text.back() = '\n';
  }
  return text;
}

TEST_CASE("the dataflow runs from the host to the host, with names, buffers and bytes") {
  const Json report = described(from_files(one_core_design("npu1", {1, 2, 3}), one_core_mlir));
  CHECK(listed(report["flows"], {"/name", "/source/row", "/source/port", "/destination/row", "/destination/kind",
                                 "/destination/buffers", "/destination/buffer_bytes", "/packet_id", "/bytes"}) ==
        "raw 0 DMA 1 memory_tile 2 256 null 1024\n"
        "in 1 DMA 2 core_memory 2 256 null null\n"
        "out 2 DMA 0 host null null null 512\n"
        "null 0 Ctrl 0 tokens null null 15 null\n");
  CHECK(listed(report["flows"][2]["route"], {"/row"}) == "2\n1\n0\n");
  CHECK(listed(report["host_transfers"], {"/direction", "/bytes", "/arguments", "/name"}) ==
        "MM2S 1024 [0] raw\nS2MM 512 [1] out\n");
  CHECK(listed(report["locks"], {"/row", "/lock", "/initial", "/name"}) ==
        "1 0 2 null\n1 1 0 null\n2 0 2 in_cons_prod_lock\n2 1 0 full\n2 2 2 null\n2 3 0 null\n");
  CHECK(report["descriptors"][1].dump() ==
        R"({"column":0,"row":1,"id":1,"address":524544,"bytes":256,"acquire":{"column":0,"row":1,"lock":0,"value":-1},)"
        R"("release":{"column":0,"row":1,"lock":1,"value":1},"next":0,"complete":true,"name":"raw_cons_buff_1"})");
  CHECK(listed(report["cores"], {"/row", "/name", "/program_bytes", "/enabled"}) == "2 scale 12 true\n");
  CHECK(listed(report["tiles"], {"/buffer_bytes/used", "/buffer_bytes/capacity", "/locks/used", "/descriptors/used"}) ==
        "0 0 0 2\n512 524288 2 4\n1768 65536 4 4\n");
  CHECK(listed(report["instructions"], {"/index", "/text"}) ==
        "0 set descriptor 0 of (0,0): 1,024 bytes\n"
        "1 point descriptor 0 of (0,0) at argument 0\n"
        "2 start MM2S 0 of (0,0) at descriptor 0: 1,024 bytes\n"
        "3 set descriptor 1 of (0,0): 512 bytes\n"
        "4 point descriptor 1 of (0,0) at argument 1\n"
        "5 start S2MM 0 of (0,0) at descriptor 1: 512 bytes, then a token\n"
        "6 wait for S2MM 0 of (0,0)\n");
}

TEST_CASE("what the files do not say is null") {
  compiled::CompiledDesign design = one_core_design("npu1", {1});
  design.sequences.clear();
  const Json alone = described(from_files(design));
  for (const char* key : {"generation", "host_transfers", "bytes_in", "instructions"}) CHECK(alone.at(key).is_null());
  CHECK(alone["tiles"][2]["buffer_bytes"]["used"] == 2 * 256 + 2 * 128);
  CHECK(alone["flows"][0]["bytes"].is_null());

  design = one_core_design("npu2", {1});
  design.configurations.clear();
  const Json run = described(from_files(design));
  CHECK((run["flows"].is_null() && run["generation"] == "aie2p" && run["bytes_out"] == 512));
}

TEST_CASE("a transfer is counted as its descriptors stand when it is queued") {
  DesignBuilder run("npu1");
  run.host_transfer(0, mm2s_0, 0, 0, 100, false, 2);
  run.set_descriptor(tile_at(0, 0), 1, {.words = 2});
  run.set_descriptor(tile_at(0, 0), 0, {.words = 1, .next = 1});
  run.start(tile_at(0, 0), mm2s_0, 0, 1);
  run.set_descriptor(tile_at(0, 0), 2, {.words = 1, .next = 2});
  run.start(tile_at(0, 0), s2mm_0, 2);
  const Json report = described(from_files({.geometry = run.geometry(), .sequences = {run.sequence()}}));
  CHECK(report["bytes_in"] == 3 * 100 + 2 * (4 + 8));
  CHECK(report["bytes_out"].is_null());
}

TEST_CASE("packets are listed by the ids that are sent, and trace is no output") {
  DesignBuilder design("npu1");
  const auto south = [](unsigned number) { return master_port(PortKind::south, number); };
  design.route(tile_at(0, 1), 0, tile_at(0, 0), 1, 3);  // For the multiplexer of S2MM 1.
  design.connect_packets(tile_at(0, 2), slave_port(PortKind::trace, 0), south(1), 0, 0x18);
  design.connect(tile_at(0, 1), slave_port(PortKind::north, 1), south(1));
  design.connect(tile_at(0, 0), slave_port(PortKind::north, 1), south(3));
  DesignBuilder run("npu1");
  run.write(tile_at(0, 2), Offset{0x340D4}, {5});
  run.host_transfer(0, {DmaDirection::s2mm, 1}, 15, 2, 8192);
  const Json report = described(from_files(design_of(design, run)));
  CHECK(listed(report["flows"], {"/source/port", "/destination/port", "/destination/kind", "/packet_id"}) ==
        "DMA North nothing null\nTrace DMA host 5\n");
  CHECK(listed(report["host_transfers"], {"/bytes", "/trace"}) == "8192 true\n");
  CHECK(report["bytes_out"] == 0);
}

TEST_CASE("a cascade joins neighbours that are both set for it, and cleared locks are not the design's") {
  DesignBuilder design("npu2");
  for (const auto& [tile, sides] : {std::pair(tile_at(0, 3), 2U), {tile_at(1, 3), 1U}, {tile_at(1, 2), 1U}}) {
    design.set_program(tile, {1, 2});
    design.write(tile, Offset{0x36060}, {sides});
  }
  for (unsigned lock = 0; lock < 16; ++lock) design.set_lock(tile_at(0, 3), lock, 0);
  design.set_lock(tile_at(0, 3), 7, 0);
  const Json report = described(from_files(design_of(design, DesignBuilder("npu2"), 2)));
  CHECK(report["cascades"].dump() == R"([{"source":{"column":0,"row":3},"destination":{"column":1,"row":3}}])");
  CHECK(listed(report["locks"], {"/lock"}) == "7\n");
}

TEST_CASE("a run that loads configurations is counted through all of them") {
  compiled::CompiledDesign design = one_core_design("npu2", {1});
  design.configurations = {{}, design.configurations[0], one_core_design("npu2", {1, 2}).configurations[0]};
  DesignBuilder run("npu2");
  for (const std::uint32_t id : {2U, 3U}) {
    run.add(compiled::ConfigurationLoad{.id = id});
    run.host_transfer(0, mm2s_0, 0, 0, 100 * id);
  }
  design.sequences = {run.sequence()};
  const Json report = described(read_design({memory_source("aie.elf", control_elf_bytes(design))}));
  CHECK(report["loads"].dump() == R"(["PDI 2","PDI 3"])");
  CHECK((report["configuration"] == "PDI 2" && report["flows"][0]["bytes"] == 200 && report["bytes_in"] == 500));
  CHECK(report["other_configurations"][1]["cores"][0]["program_bytes"] == 8);
}

TEST_CASE("instructions of another design are refused") {
  const auto refusal_with = [](const DesignBuilder& run) {
    compiled::CompiledDesign design = one_core_design("npu1", {1});
    design.sequences = {run.sequence()};
    return error_from([&] { return from_files(design); });
  };
  DesignBuilder run("npu1");
  run.host_transfer(0, {DmaDirection::s2mm, 1}, 0, 0, 64);
  CHECK(refusal_with(run) == "");
  DesignBuilder sends = run;
  sends.host_transfer(0, {DmaDirection::mm2s, 1}, 1, 0, 64);
  CHECK(refusal_with(sends) ==
        "insts.bin does not belong to a.xclbin: it starts MM2S 1 of (0,0) in instruction 5, and the design has no "
        "route there. Give the files of one build");
  DesignBuilder wider = run;
  wider.set_lock(tile_at(1, 2), 0, 1);
  CHECK(refusal_with(wider) == Containing{"writes to tile (1,2) in instruction 3, and the design has 1 column"});
  run.wait(0, {DmaDirection::s2mm, 1});
  CHECK(refusal_with(run) == Containing{"waits for S2MM 1 of (0,0) in instruction 3"});
}

TEST_CASE("instructions for another NPU than the cores' programs are refused") {
  const auto refusal_on = [](std::string_view board) {
    const scalar::CoreCode code = scalar::assemble(Generation::aie2p, "acquire 49 -1; nops 32");
    return error_from([&] { return from_files(one_core_design(board, code.words)); });
  };
  CHECK(refusal_on("npu2") == "");
  CHECK(refusal_on("npu1") == Containing{"is for another NPU than the cores' programs, which are for npu2"});
}

TEST_CASE("instructions that differ from the MLIR's only in their sizes are refused") {
  const auto with_input = [](unsigned words) {
    std::string mlir(one_core_mlir);
    mlir.insert(mlir.size() - 1, fmt::format(R"(aie.shim_dma_allocation @in(MM2S, 0, 0)
      aiex.runtime_sequence(%x: memref<{0}xi32>) {{
        aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, {0}][0, 0, 0, 1]) {{id = 0 : i64, metadata = @in}} : memref<{0}xi32>
      }}
    )",
                                             words));
    return error_from([&] { return from_files(one_core_design("npu1", {1}), mlir); });
  };
  CHECK(with_input(256) == "");
  CHECK(with_input(512) ==
        Containing{"insts.bin was not built from a.mlir: it moves 1,024 bytes on MM2S 0 of (0,0), and the MLIR 2,048"});
  const overview::DesignReport alone = overview::describe(from_files(one_core_design("npu1", {1})));
  CHECK(join(alone.notes, "") == Containing{"no file proves that they are of this build"});
}

TEST_CASE("MLIR of another design is refused") {
  const auto refusal_with = [](std::string_view ours, std::string_view theirs) {
    std::string mlir(one_core_mlir);
    mlir.replace(mlir.find(ours), ours.size(), theirs);
    return error_from([&] { return from_files(one_core_design("npu1", {1}), mlir); });
  };
  CHECK(refusal_with("init = 2", "init = 3") ==
        "a.mlir is not what a.xclbin was built from: it starts lock 0 of (0,2) at 3, not at 2. Give the files of one "
        "build");
  CHECK(refusal_with("0, 128)", "0, 64)") == Containing{"has no descriptor 0 of 256 bytes, as (0,1) has"});
  CHECK(refusal_with("2176", "8192") == Containing{"has no buffer at 0x880 of (0,2), where descriptor 3 begins"});
  CHECK(refusal_with("%core, DMA : 0", "%core, DMA : 1") ==
        Containing{"a flow from MM2S 0 of (0,1) to S2MM 1 of (0,2)"});
  CHECK(refusal_with("aie.core(%core)", "aie.mem(%core)") == Containing{"has no core on (0,2)"});
}

TEST_CASE("the text of a design on every column fits 80 columns") {
  DesignBuilder design("npu2");
  DesignBuilder run("npu2");
  for (unsigned column = 0; column < 8; ++column) {
    design.route(tile_at(column, 0), 0, tile_at(column, 2), 0);
    design.ring(tile_at(column, 2), s2mm_0, 0, 2, 0, 30'000, 0);
    design.set_program(tile_at(column, 2), {1, 2});
    run.host_transfer(column, mm2s_0, 0, 0, 1'000'000'000, true, 255);
  }
  design.connect(tile_at(0, 2), slave_port(PortKind::core, 0), master_port(PortKind::east, 0));
  StringOutput output;
  TerminalPage page(output, {.terminal_width = 80, .verbose = true});
  print(overview::describe(from_files(design_of(design, run, 8))), page);
  for (const std::string_view line : split(output.text(), '\n')) CHECK_MESSAGE(line.size() <= 80, line);
  CHECK(output.text() == Containing{"  2 [core]>1  [core]    [core]"});
  CHECK(output.text() == Containing{"DEAD END (1,2)"});
  CHECK(output.text() == Containing{"23: start MM2S 0 of (7,0) at descriptor 0: 256 x 1,000,000,000 bytes"});
}

TEST_CASE("each branch of a broadcast names its source, so that the rows can be sorted") {
  DesignBuilder design("npu2");
  design.route(tile_at(0, 0), 0, tile_at(0, 2), 0);
  design.connect(tile_at(0, 1), slave_port(PortKind::south, 0), master_port(PortKind::dma, 0));
  StringOutput output;
  TerminalPage page(output, {});
  print(overview::describe(from_files(design_of(design, DesignBuilder("npu2"), 1))), page);
  CHECK(output.text() == Containing{"host (0,0):0  mem (0,1):0"});
  CHECK(output.text() == Containing{"host (0,0):0  core (0,2):0"});
}

TEST_CASE("examine describes a build folder without a device, as text, JSON and a graph") {
  const Shell shell;
  write_build(shell, "build");
  const std::string text = shell.ok("aieutil examine -r design --design build");
  CHECK(text == Containing{"A run takes 1,024 bytes in and gives 512 bytes out."});
  CHECK(shell.ok("aieutil examine --design build") == text);
  CHECK(shell.json("aieutil examine -r design --design build -f json")["devices"][0]["design"]["flows"].size() == 4);
  CHECK(shell.run("aieutil examine -r design --design build -f csv").status == 2);
  CHECK(shell.run("aieutil examine -r host -f dot").status == 2);

  shell.write("odd.mlir", std::string(one_core_mlir).replace(one_core_mlir.find("@scale"), 6, R"(@"a\"&b")"));
  const std::string graph = shell.ok("aieutil examine --design build --design odd.mlir -f dot | tee graph.dot");
  CHECK(graph == Containing{R"(n0_0_1 -> n0_0_2 [label="in\n2 x 256 bytes"];)"});
  CHECK(graph == Containing{R"x([label="core (0,2)\na\\\"&amp;b", shape=box];)x"});

  if (shell.run("/usr/bin/python3 -c 'from jsonschema import Draft202012Validator'").status != 0) {
    return skip_test("it needs python3-jsonschema 4");
  }
  shell.ok("n=0; for d in build build/insts.bin odd.mlir; do aieutil examine --design $d -o $((n+=1)).json; done");
  CHECK(shell.ok(fmt::format("{} {} examine ?.json", shell_word(source_path("tests/end_to_end/validate-json")),
                             shell_word(source_path("schema/aieutil.schema.json")))) == "");
}

}  // namespace
}  // namespace aieutil::testing
