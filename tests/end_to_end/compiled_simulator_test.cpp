// Compiled designs on the simulator: our own, and one whose trace was captured on Phoenix.

#include <algorithm>

#include "end_to_end/pipeline.hpp"
#include "support/compiled_writer.hpp"
#include "support/core_assembler.hpp"
#include "support/design_builder.hpp"
#include "support/recorded_runs.hpp"

namespace aieutil::testing {
namespace {

/// Has the folder `build`, whose core calls `scale` for each of four buffers and traces its regions.
class BuildShell : public PipelineShell {
 public:
  explicit BuildShell(std::string_view outer_loop = "forever") {
    constexpr Tile core = tile_at(0, 2);
    const CoreCode code = assemble(
        Generation::aie_ml,
        fmt::format("{}; acquire 49 -1; acquire 50 -1; call scale; release 48 1; release 51 1; end; kernel scale marks",
                    outer_loop));
    compiled::CompiledDesign design = one_core_design("npu1", code.words);
    DesignBuilder route("npu1");
    route.route(tile_at(0, 1), 5, tile_at(0, 0), 1, 1);
    route.connect(tile_at(0, 1), slave_port(PortKind::north, 1), master_port(PortKind::south, 1));
    route.connect(core, trace_port_of(Module::core), master_port(PortKind::south, 1));
    const RegisterWrites routes = route.configuration().writes;
    design.configurations[0].writes.insert(design.configurations[0].writes.end(), routes.begin(), routes.end());

    constexpr Offset generate{0x34008};
    constexpr std::uint32_t start = 124;
    constexpr std::uint32_t stop = 125;
    DesignBuilder run("npu1");
    run.write(core, Offset{0x340D0}, {stop << 24 | start << 16});
    run.write(core, Offset{0x340E0}, {0x1A2221});  // INSTR_EVENT_0, INSTR_EVENT_1, LOCK_STALL.
    run.host_transfer(0, {DmaDirection::s2mm, 1}, 15, 2, 8192);
    run.write(core, generate, {start});
    for (const compiled::Instruction& each : design.sequences[0].instructions) run.add(each.operation);
    run.write(core, generate, {stop});

    write("build/final.xclbin", xclbin_bytes(design));
    write("build/insts.bin", instruction_bytes(design.geometry, run.sequence()));
    const std::uint32_t scale = code.labels.at("scale");
    const auto end = static_cast<std::uint32_t>(4 * code.words.size());
    write("core_0_2.elf", core_elf_bytes(2, code.words, {{"core_0_2", 0, scale}, {"scale", scale, end - scale}}));
  }

  [[nodiscard]] std::string regions(std::string_view options = "") const {
    return pick(fmt::format("aieutil examine -r trace {}", options),
                ".trace | [.complete, (.streams[0].region_groups[] | .count, .min, .max)]");
  }
};

/// A core's trace, cut at each event0 and event1 and at the beginning of each lock stall.
struct CoreEvent {
  char kind = 0;
  std::uint64_t cycle = 0;
  /// Through each of three ports, up to here.
  std::array<std::uint64_t, 3> words{};
};

/// For the slots of npu1-chess-traced: three ports, event0, event1, memory stall, lock stall and vector.
std::vector<CoreEvent> core_events_in(const std::string& path) {
  std::vector<CoreEvent> events;
  std::array<std::uint64_t, 3> words{};
  std::uint64_t stall_end = 0;
  const auto runs = trace::read_runs({.buffers = {{.bytes = open_source(path)}}});
  for (const trace::SlotRecord& record : runs.at({tile_at(1, 2), Module::core}).at(0).records) {
    const std::uint64_t begin = record.begin.value;
    if ((record.mask & 0x08) != 0) events.push_back({'(', begin, words});
    if ((record.mask & 0x10) != 0) events.push_back({')', begin, words});
    if ((record.mask & 0x40) != 0 && std::exchange(stall_end, record.end.value) != begin) {
      events.push_back({'L', begin, words});
    }
    for (unsigned port = 0; port < words.size(); ++port) {
      if ((record.mask >> port & 1) != 0) words.at(port) += record.end.value - begin;
    }
  }
  return events;
}

/// With a W for each lock stall that is a wait.
std::string order_of(const std::vector<CoreEvent>& events) {
  std::string order;
  for (std::size_t index = 0; index + 1 < events.size(); ++index) {
    const bool waits = events[index].kind == 'L' && events[index + 1].cycle - events[index].cycle > 100;
    order += waits ? 'W' : events[index].kind;
  }
  return order;
}

TEST_CASE("a compiled design runs on the simulator, with its own trace and the kernel's given time") {
  const BuildShell shell;
  CHECK(shell.ok("aieutil sim load build --kernel-cycles all=9 --kernel-cycles core_0_2=1_000") ==
        Containing{" 1,000."});
  // The simulator has kept the names.
  CHECK(shell.ok("mv build old && aieutil sim run --save-trace trace.txt") == Containing{"The design has finished."});
  CHECK(shell.regions() == R"([true,4,1000,1000])");
  CHECK(shell.regions("-i trace.txt --design old") == R"([true,4,1000,1000])");
  // With its design, a trace gets a verdict unasked.
  CHECK(shell.ok("aieutil examine -i trace.txt --design old") == Containing{"\nBottleneck\n"});
  CHECK(shell.pick("aieutil examine -i trace.txt --design old", ".bottleneck.verdict") == R"("compute")");
  CHECK(shell.ok("aieutil sim load old --like trace.txt") == Containing{" 1,000."});
  CHECK(shell.ok("aieutil sim run && aieutil sim run") == Containing{"The design has finished run 2."});
  CHECK_FALSE(shell.ok("aieutil examine -r bottleneck") == Containing{"time-out"});
}

TEST_CASE("without a kernel's time every report says that times mean nothing") {
  const BuildShell shell;
  CHECK(shell.run("aieutil sim load build").err == Containing{"was not told how long kernel at 0x"});
  shell.ok("aieutil record -o c");
  for (const std::string_view report : {"-r bottleneck", "-r trace -f json", "-r trace -f csv", "-i c -r profile"}) {
    CAPTURE(report);
    CHECK(shell.ok(fmt::format("aieutil examine {} 2>&1", report)) == Containing{"times mean nothing"});
  }
}

TEST_CASE("counters measure a compiled design, however its run is divided") {
  const BuildShell shell;
  const auto profile = [&](std::string_view runs) {
    shell.ok(
        "aieutil sim load build --kernel-cycles core_0_2=500 && "
        "aieutil configure profile --set tile_based_aie_metrics=all:stalls");
    shell.ok(fmt::format("for cycles in {}; do aieutil sim run --cycles $cycles; done", runs));
    return shell.ok("aieutil examine -r profile -f csv");
  };
  const std::string whole = profile("3000");
  CHECK(whole == Containing{"LOCK_STALL"});
  CHECK(profile("1 150 777 2072") == whole);
}

TEST_CASE("a compiled design that hangs on the simulator is explained like any other") {
  const BuildShell shell("repeat 3");
  shell.ok("aieutil sim load build");
  CHECK(shell.ok("aieutil sim run") == Containing{"The design hangs at instruction 12:"});
  const Outcome outcome = shell.run("aieutil examine -r bottleneck --check");
  CHECK(outcome.status == 3);
  CHECK_FALSE(outcome.out == Containing{"time-out"});
}

TEST_CASE("a core's ELF file names the kernel that a time is for") {
  const BuildShell shell;
  CHECK(shell.ok("cp core_0_2.elf build && aieutil sim load build --kernel-cycles scale=700 --kernel-cycles all=9") ==
        Containing{"Cycles of a call: scale 700."});
  CHECK(shell.run("aieutil sim load build --kernel-cycles scal=5").err == Containing{"did you mean 'scale'"});
}

TEST_CASE("a kernel time that cannot be used is refused") {
  const BuildShell shell;
  CHECK(shell.run("aieutil sim load build --kernel-cycles scal=5").err == Containing{"calls no kernel 'scal'"});
  CHECK(shell.run("aieutil sim load build --kernel-cycles 500").err == Containing{"takes NAME=N"});
  CHECK(shell.run("aieutil sim load build --kernel-cycles all=0").status == 2);
  CHECK(shell.run("aieutil sim load pipeline --like x").err == Containing{"is for a compiled design"});
  CHECK(shell.run("aieutil sim load build/final.xclbin --board npu1").err == Containing{"no instruction stream"});
}

TEST_CASE("a simulated design gives the events, words and times of its capture from Phoenix") {
  const std::optional<std::string> folder = designs_path("npu1-chess-traced");
  if (!folder) return;
  const Shell shell;
  shell.ok(
      fmt::format("aieutil sim load {0} --like {0}/trace.txt && aieutil sim run && "
                  "aieutil sim run --save-trace sim.txt",
                  shell_word(*folder)));
  const std::vector<CoreEvent> silicon = core_events_in(*folder + "/trace.txt");
  const std::vector<CoreEvent> simulated = core_events_in(shell.path_of("sim.txt"));
  REQUIRE(silicon.size() > 380);

  // The capture holds the last 8 output blocks of one run, two waits for the next run's inputs, and 5 blocks more.
  const std::size_t wait = order_of(silicon).find("WW");
  const std::size_t first = order_of(simulated).find(order_of(silicon));
  REQUIRE(wait == 225);
  REQUIRE(first != std::string::npos);

  // A block has 28 events. Event 22 ends its last kernel, when the ports are at rest.
  constexpr std::size_t block = 28;
  for (std::size_t at = 22; at + block < silicon.size(); at += block) {
    for (std::size_t port = 0; port < 3; ++port) {
      const auto words = [&](const std::vector<CoreEvent>& events, std::size_t from) {
        return static_cast<std::int64_t>(events[from + block].words.at(port) - events[from].words.at(port));
      };
      // Silicon takes the first 16 words of a buffer early, which shows where a run ends.
      const bool is_near_wait = at + 2 * block > wait && at < wait;
      CAPTURE(at);
      CHECK(std::abs(words(simulated, first + at) - words(silicon, at)) <= (is_near_wait ? 16 : 0));
    }
  }
  for (const auto& span : {std::pair(std::size_t{0}, wait), std::pair(wait + 2, silicon.size() - 1)}) {
    const auto cycles = [&](const std::vector<CoreEvent>& events, std::size_t from) {
      return static_cast<double>(events[from + span.second].cycle - events[from + span.first].cycle);
    };
    CHECK(cycles(simulated, first) == doctest::Approx(cycles(silicon, 0)).epsilon(0.003));
  }
}

}  // namespace
}  // namespace aieutil::testing
