// What a compiled design and its cores' ELF files add to the reports.

#include "end_to_end/case_shell.hpp"
#include "support/compiled_writer.hpp"
#include "support/core_assembler.hpp"
#include "support/design_builder.hpp"
#include "support/trace_words.hpp"

namespace aieutil::testing {
namespace {

/// A core that takes an output buffer, clears it, and scales 1,000 input buffers into it.
class ScalingBuild : public CaseShell {
 public:
  /// `control` and `slots` are the core's Trace_Control0 and Trace_Event0. Its port 0 watches S2MM 0.
  ScalingBuild(std::uint32_t control, std::uint32_t slots, std::uint32_t memory_slots = 0) {
    compiled::CompiledDesign design = one_core_design("npu1", code_.words);
    std::vector<compiled::Instruction>& run = design.sequences.front().instructions;
    // The memory module records the core's calls and returns through broadcasts 0 and 1.
    for (const auto& [offset, value] :
         std::initializer_list<std::pair<std::uint32_t, std::uint32_t>>{{0x340D0, control},
                                                                        {0x340E0, slots},
                                                                        {0x3FF00, 0x21},
                                                                        {0x34010, 35},
                                                                        {0x34014, 36},
                                                                        {0x140E0, memory_slots}}) {
      run.insert(run.begin(), {.operation = compiled::RegisterWrite{tile_at(0, 2), Offset{offset}, {value}}});
    }
    write("final.xclbin", xclbin_bytes(design));
    write("insts.bin", instruction_bytes(design.geometry, design.sequences.front()));
    write("core_0_2.elf", elf_of(code_.words));
  }

  [[nodiscard]] std::uint32_t at(const std::string& label) const { return code_.labels.at(label); }
  [[nodiscard]] std::uint32_t end() const { return static_cast<std::uint32_t>(4 * code_.words.size()); }
  [[nodiscard]] std::vector<std::uint32_t> words() const { return code_.words; }

  [[nodiscard]] std::string elf_of(const std::vector<std::uint32_t>& words) const {
    return core_elf_bytes(2, words,
                          {{"core_0_2", 0, at("clear")},
                           {"clear", at("clear"), at("scale") - at("clear")},
                           {"_Z5scalePi", at("scale"), end() - at("scale")},
                           {"in_cons_buff_0", 0x70400},
                           {"out_buff_0", 0x70800}},
                          line_table_bytes(4, {{"src", "scale.cc"}}, {{at("scale"), 0, 7}}));
  }

  void write_trace(const TraceWords& core, const TraceWords& memory = {}) const {
    write("t", as_hex_lines(
                   joined({in_packets(trace_header(1, 2, 0, 0), core), in_packets(trace_header(1, 2, 1, 0), memory)})));
  }

 private:
  CoreCode code_ =
      assemble(Generation::aie_ml,
               "forever; acquire 50 -1; call clear; cleared:; repeat 1000; acquire 49 -1; call scale; scaled:; "
               "release 48 1; end; release 51 1; end; kernel clear; kernel scale marks");
};

const std::string without_elf = "aieutil examine -i t --design final.xclbin --design insts.bin";
const std::string with_elf = without_elf + " --design core_0_2.elf";

std::uint32_t pc_sample(unsigned mask, std::uint32_t pc) { return 0xC4000000 | mask << 18 | pc; }

TEST_CASE("the binary alone tells which buffer a core waits for, and its ELF file tells the names") {
  // INSTR_EVENT_0, INSTR_EVENT_1, LOCK_STALL and PORT_RUNNING_0. The waits of 300 cycles end with no input arriving.
  const ScalingBuild build(0, 0x4B1A2221);
  FrameWriter frames;
  frames.start(0).event(1, 0).event(2, 99);
  for (int round = 0; round < 4; ++round) frames.event(4, 0, 300).event(1, 0).event(2, 99);
  build.write_trace(frames.stop().words());
  const std::string figures =
      "[.trace.streams[0] | .name, .events[3].label, .region_groups[].count] + "
      "[.bottleneck.budgets[].waits[] | .direction, .channel, .name, .cycles]";
  CHECK(build.pick(without_elf + " -r trace bottleneck", figures) == R"([null,"S2MM 0",5,"output",0,null,1200])");
  CHECK(build.pick(with_elf + " -r trace bottleneck", figures) ==
        R"(["clear+scale","S2MM 0",5,"output",0,"out",1200])");
}

TEST_CASE("sampled PCs are named and add up to a profile, and calls are listed by function") {
  // INSTR_CALL and INSTR_RETURN, by PC in the core and by time in the memory module.
  const ScalingBuild build(1, 0x2423, 0x6C6B);
  const std::uint32_t in_scale = build.at("scale") + 4;
  // `scale` is called from two places, and takes 100 and 200 cycles; `clear` takes 10.
  build.write_trace(
      {0xF1000000, 0, pc_sample(1, 16), pc_sample(2, in_scale), pc_sample(1, 32), pc_sample(2, in_scale),
       pc_sample(1, 8), pc_sample(2, build.at("clear") + 2), 0xDC000000},
      FrameWriter().start(0).event(1, 0).event(2, 99).event(1, 0).event(2, 199).event(1, 0).event(2, 9).stop().words());
  CHECK(build.pick(
            with_elf,
            "[.trace.streams[].code | (.profile[] | .function, .samples), (.calls[] | .function, .count, .total)]") ==
        R"(["core_0_2",3,"scale",2,"clear",1,"scale",2,300,"clear",1,10])");
  CHECK(
      build.pick(with_elf,
                 fmt::format(".trace.streams[0].code.places[] | select(.pc == {}) | [.function, .offset, .file, .line]",
                             in_scale)) == R"(["scale",4,"src/scale.cc",7])");
  CHECK(build.ok(with_elf + " -r trace") == Containing{"scale+0x4 (scale.cc:7)"});
  CHECK(build.pick(without_elf, "[.trace.streams[] | has(\"code\")]") == "[false,false]");
}

TEST_CASE("an ELF file or a trace of another build is refused") {
  const ScalingBuild build(2, 0);
  const auto returns_to = [&](std::uint32_t first, std::uint32_t second) {
    build.write_trace({0xF2000000, (0x8000 | first) << 16 | 0x8000 | second});
    return build.run(with_elf + " -r trace");
  };
  CHECK(returns_to(build.at("cleared"), build.at("scaled")).out ==
        Containing{fmt::format("core_0_2+{:#x}", build.at("scaled"))});
  CHECK(returns_to(build.at("cleared") + 16, build.at("scaled") + 16).err == Containing{"2 follow no call"});
  CHECK(returns_to(0x3000, 0x3010).err == Containing{"2 of its 2 PCs beyond"});
  build.write("t", as_hex_lines(in_packets(trace_header(1, 3), FrameWriter().start(0).stop().words())));
  CHECK(build.run(with_elf).err == Containing{"the trace is not of this design: it has packets from (1,3) core"});

  std::vector<std::uint32_t> other = build.words();
  other.at(3) ^= 0x100;
  build.write("core_0_2.elf", build.elf_of(other));
  CHECK(build.run(with_elf).err == Containing{"core_0_2.elf is not of this design"});
}

TEST_CASE("an ELF file without the design's code is used, with a warning") {
  const ScalingBuild build(1, 0x21);
  build.write_trace({0xF1000000, 0, pc_sample(1, build.at("scale") + 4), 0xDC000000});
  const std::string command = "aieutil examine -i t --design insts.bin --design core_0_2.elf";
  CHECK(build.pick(command, ".trace.streams[0].code.profile[0].function") == R"("scale")");
  CHECK(build.pick(command, ".capture.notes[0]") == Containing{"may be wrong"});
  build.write("d.mlir", "aie.device(npu1) { %t = aie.tile(0, 2) aie.core(%t) { func.call @gate() } }");
  CHECK(build.run(command + " --design d.mlir").err == Containing{"it has no function 'gate'"});
}

TEST_CASE("a core's place is named in its status, a deadlock, an error and a timestamp") {
  const CaseShell shell;
  const std::vector<std::uint32_t> code(64);
  shell.write("core_10_3.elf",
              core_elf_bytes(2, code, {{"core_10_3", 0x20, 0x80}, {"llvm___aie2___acquire", 0xA0, 0x20}}));
  const std::string set_registers =
      "(.. | objects | select(has(\"link_register\"))) += {program_counter: 176, link_register: 64";
  shell.ok("aieutil sim load deadlock && aieutil record -o c 2> log; jq '" + set_registers +
           "}' c/snapshots.json > s && mv s c/snapshots.json");
  const std::string examine = "aieutil examine -i c --design core_10_3.elf -r ";
  const std::string place = "llvm___aie2___acquire+0x10, called from core_10_3+0x20";
  CHECK(shell.ok(examine + "aie") == Containing{place});
  CHECK(shell.ok(examine + "bottleneck") == Containing{place});
  CHECK(shell.pick(examine + "bottleneck", "[.bottleneck.chain[].position // empty | .caller.offset]") == "[32]");

  // Enabled, and halted by an error.
  shell.ok("jq '" + set_registers + ", status: 524289}' c/snapshots.json > s && mv s c/snapshots.json");
  shell.write("k.log", "[ 5.0] aie aie0: Asserted tile error event 60 at col 10 row 3\n");
  CHECK(shell.ok("aieutil examine -i c k.log --design core_10_3.elf -r error aie") ==
        Containing{"(10,3) has halted at " + place});

  shell.ok("aieutil sim load timestamps && aieutil record -o stamps 2> log");
  shell.write("core_10_3.elf", core_elf_bytes(2, code, {{"whole", 0, 0x4000}}));
  CHECK(shell.pick("aieutil examine -i stamps --design core_10_3.elf -r timestamp",
                   "[.timestamps.records[] | select(.place) | .place.offset == .pc] | unique") == "[true]");
}

}  // namespace
}  // namespace aieutil::testing
