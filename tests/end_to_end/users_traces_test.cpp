// Traces and designs as users of mlir-aie have them.
#include "end_to_end/case_shell.hpp"
#include "support/trace_words.hpp"

namespace aieutil::testing {
namespace {

std::string examine_case(std::string_view name) {
  return fmt::format("aieutil examine -i cases/{0}.txt --design cases/{0}.mlir", name);
}

std::string numpy_file(std::string_view type, std::size_t count, std::string_view elements) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}", type, count);
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + fmt::format("{:117}\n", header) + std::string(elements);
}

TEST_CASE("designs that share a trace buffer are separate streams with their own slots") {
  const CaseShell shell;
  const std::string figures =
      "[.trace.streams[] | [.name, .regions.median, (.events[] | select(.slot == 2) | .name, .cycles_high)]]";
  CHECK(shell.pick(examine_case("two-designs-other-events"), figures) ==
        R"([["scale",110,"INSTR_VECTOR",100],["reduce",710,"LOCK_STALL",700]])");
  CHECK(shell.pick(examine_case("two-designs-same-events"), "[.trace.streams[] | .name, .regions.median]") ==
        R"(["gate",60,"project",910])");
}

TEST_CASE("events may be spelt as mlir-aie spells them, and symbols may be quoted") {
  const CaseShell shell;
  const std::string slot = ".trace.streams[0].events[] | select(.slot == 1) | [.name, .cycles_high]";
  CHECK(shell.pick(examine_case("memory-tile-lock-stall"), slot) == R"(["DMA_MM2S_SEL0_STALLED_LOCK_ACQUIRE",120])");
  CHECK(shell.pick(examine_case("core-stall-group"), slot) == R"(["GROUP_CORE_STALL",75])");
  shell.ok(R"(sed 's/@scale(/@"333c4d33_scale f32"(/' cases/two-designs-other-events.mlir > quoted.mlir)");
  CHECK(shell.pick("aieutil examine -i cases/two-designs-other-events.txt --design quoted.mlir",
                   ".trace.streams[0].name") == R"("333c4d33_scale f32")");
}

TEST_CASE("one simulated core's waits are found by the lag that silicon shows") {
  const CaseShell shell;
  shell.ok(
      "aieutil sim load starved-source && aieutil record -o c --set "
      "tile_based_aie_tile_metrics={10,0}:INSTR_EVENT_0,INSTR_EVENT_1,LOCK_STALL,PORT_RUNNING_0 2> log");
  // 256 words take 2,048 cycles, of which the kernel needs 502. It waits 63 times between its 64 regions.
  CHECK(shell.pick("aieutil examine -i c -r bottleneck",
                   ".bottleneck | [.verdict, (.budgets[].waits[] | .direction, .channel, .cycles, .pace)]") ==
        fmt::format(R"(["input","input",0,{},"slow"])", 63 * (2048 - 502)));
  // Its waits are three quarters of the run, of which data twice as fast can save only half.
  CHECK(shell.pick("aieutil examine -i c -r bottleneck",
                   ".bottleneck.remedies[] | [(.gain_percent | round), .at_most]") == "[50,true]");
  CHECK(shell.run("aieutil examine -i c -r trace --macs 16000:bf16 -f csv").status == 2);
  CHECK(shell.pick("aieutil examine -i c -r trace --macs scale=16000:bf16",
                   ".trace.streams[0].region_groups[] | [.macs_per_cycle, .peak_percent]") == "[32,25]");
}

TEST_CASE("lost cycles belong to a run's length") {
  const CaseShell shell;
  const TraceWords frames = FrameWriter().start(1000).event(1, 99).start(6000, true).event(1, 99).stop().words();
  shell.write("t", as_hex_lines(in_packets(trace_header(0, 2), frames)));
  // Each half lasts 100 cycles, and the second begins 5,000 after the first.
  CHECK(shell.pick("aieutil examine -i t", ".trace.streams[0] | [.cycles, .run_cycles]") == "[200,5100]");
}

TEST_CASE("a trace that numpy saved is read, and a parsed one is refused with the name of the file to give") {
  const CaseShell shell;
  const TraceWords words = in_packets(trace_header(0, 2), FrameWriter().start(0).event(1, 9, 7).stop().words());
  std::string wide;
  for (const std::uint32_t word : words) wide += as_bytes({word, 0});
  for (const std::string& file :
       {numpy_file("<u4", 8, as_bytes(words)), numpy_file("|u1", 32, as_bytes(words)), numpy_file("<i8", 8, wide)}) {
    shell.write("t.npy", file);
    CHECK(shell.pick("aieutil examine -i t.npy", ".trace | [.complete, .streams[0].events[0].intervals]") ==
          "[true,7]");
  }
  shell.write("t.npy", numpy_file("<u4", 16, as_bytes(words)));
  CHECK(shell.run("aieutil examine -i t.npy").err == Containing{"cut short"});
  shell.write("t.npy", numpy_file("<f4", 8, as_bytes(words)));
  CHECK(shell.run("aieutil examine -i t.npy").err == Containing{"numpy.uint32"});
  shell.write("trace.json",
              R"([{"name": "process_name", "ph": "M", "pid": 0, "args": {"name": "core_trace for tile2,0"}}])");
  CHECK(shell.run("aieutil examine -i trace.json").err == Containing{"trace.txt"});
}

}  // namespace
}  // namespace aieutil::testing
