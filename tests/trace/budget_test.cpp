// Where a traced core's time goes, and the verdict that follows. The made-up traces are drawn cycle by cycle.
#include <random>

#include "analysis/diagnosis/bottleneck.hpp"
#include "support/files.hpp"
#include "traces.hpp"

namespace aieutil::testing {
namespace {

/// In the order of the slots of `budget_mlir`.
enum Signal : unsigned {
  opens = 1,
  closes = 2,
  vector_op = 4,
  conflict = 8,
  stream = 16,
  lock = 32,
  in0 = 64,
  out0 = 128
};

/// A core in the design's column 0 that calls `zero` once and `mul` three times. Input a is watched, and b is not.
std::string budget_mlir(std::string_view more_of_the_core = "") {
  return fmt::format(R"(aie.device(npu1) {{
  %m0 = aie.tile(0, 1)
  %m1 = aie.tile(1, 1)
  %t = aie.tile(0, 2)
  aie.flow(%m0, DMA : 0, %t, DMA : 0)
  aie.flow(%m1, DMA : 3, %t, DMA : 1)
  aie.flow(%t, DMA : 0, %m0, DMA : 2)
  %core = aie.core(%t) {{
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c6 = arith.constant 6 : index
    aie.use_lock(%c_prod_lock_0, AcquireGreaterEqual, 1)
    func.call @zero() : () -> ()
    cf.br ^bb1(%c0 : index)
  ^bb1(%i: index):
    %more = arith.cmpi slt, %i, %c6 : index
    cf.cond_br %more, ^bb2, ^bb3
  ^bb2:
    aie.use_lock(%a_cons_cons_lock_0, AcquireGreaterEqual, 1)
    aie.use_lock(%b_cons_cons_lock_0, AcquireGreaterEqual, 1)
    func.call @"0123abcd_mul"() : () -> ()
    %next = arith.addi %i, %c2 : index
    cf.br ^bb1(%next : index)
  ^bb3:
    {}
    aie.end
  }}
  %mem = aie.mem(%t) {{
    %0 = aie.dma_start(S2MM, 0, ^bb1, ^bb2)
    aie.dma_bd(%a_cons_buff_0 : memref<8xi32>, 0, 8)
    aie.dma_bd(%a_cons_buff_1 : memref<8xi32>, 0, 8)
    aie.use_lock(%a_cons_cons_lock_0, Release, 1)
    %1 = aie.dma_start(S2MM, 1, ^bb1, ^bb2)
    aie.dma_bd(%b_cons_buff_0 : memref<8xi32>, 0, 8)
    aie.use_lock(%b_cons_cons_lock_0, Release, 1)
    %2 = aie.dma_start(MM2S, 0, ^bb1, ^bb2)
    aie.dma_bd(%c_buff_0 : memref<8xi32>, 0, 8)
    aie.dma_bd(%c_buff_1 : memref<8xi32>, 0, 8)
    aie.use_lock(%c_prod_lock_0, Release, 1)
  }}
  aie.trace @events(%t) {{
    aie.trace.event<"INSTR_EVENT_0">
    aie.trace.event<"INSTR_EVENT_1">
    aie.trace.event<"INSTR_VECTOR">
    aie.trace.event<"MEMORY_STALL">
    aie.trace.event<"STREAM_STALL">
    aie.trace.event<"LOCK_STALL">
    aie.trace.event<"PORT_RUNNING_0">
    aie.trace.event<"PORT_RUNNING_1">
    aie.trace.port<0> port = DMA channel = 0 direction = S2MM
    aie.trace.port<1> port = DMA channel = 0 direction = MM2S
  }}
}})",
                     more_of_the_core);
}

class Drawing {
 public:
  Drawing() { frames_.start(0); }

  Drawing& high(unsigned mask, std::uint64_t cycles = 1) {
    frames_.event(mask, std::exchange(idle_, 0));
    if (cycles > 1) frames_.event(mask, 0, cycles - 1);
    now_ += cycles;
    return *this;
  }
  Drawing& low(std::uint64_t cycles) {
    idle_ += cycles;
    now_ += cycles;
    return *this;
  }
  /// Takes one cycle more than `length`, for its event0.
  Drawing& region(std::uint64_t length, std::uint64_t vector_cycles = 0) {
    high(opens);
    if (vector_cycles != 0) high(vector_op, vector_cycles);
    return low(length - vector_cycles - 1).high(closes);
  }
  /// It ends 8 cycles after a transfer of `words` on S2MM 0.
  Drawing& wait_for_a(std::uint64_t cycles, std::uint64_t words) {
    return high(lock, cycles - words - 8).high(lock | in0, words).high(lock, 8);
  }
  /// Directly after a high cycle.
  Drawing& lose(std::uint64_t cycles) {
    frames_.start(now_ += cycles, true);
    return *this;
  }
  /// One `zero` of 50 cycles and three `mul` of 400, `times` over, with `between` before each `mul`.
  template <typename Between>
  Drawing& passes(unsigned times, Between between) {
    for (unsigned call = 0; call < 4 * times; ++call) {
      if (call % 4 != 0) between(*this);
      call % 4 == 0 ? region(50) : region(400, 100);
    }
    return *this;
  }

  [[nodiscard]] trace::TraceReport report(const std::string& mlir = budget_mlir(), const ReportOptions& options = {}) {
    if (words_.empty()) words_ = core_packets(frames_.stop());
    if (mlir.empty()) return report_of(words_, options);
    return report_with(recording_of(words_), {memory_source("mlir", mlir)}, options);
  }

 private:
  FrameWriter frames_;
  TraceWords words_;
  std::uint64_t now_ = 0;
  std::uint64_t idle_ = 0;
};

/// "cycles = regions + outside + lost + wait + ...".
std::string budget_in(const trace::TraceReport& report) {
  const trace::Budget& budget = report.streams.at(0).budget.value();
  std::string text = fmt::format("{} = {} + {} + {}", budget.cycles.value, budget.region_cycles.value,
                                 budget.outside_cycles.value, budget.lost_cycles.value);
  for (const trace::Wait& wait : budget.waits) {
    text += fmt::format(" + {} {}{}", wait.cycles.value, wait.title(),
                        wait.pace ? " " + std::string(name_of(*wait.pace)) : "");
  }
  return text;
}

std::string groups_in(const trace::TraceReport& report) {
  std::vector<std::string> groups;
  for (const trace::RegionGroup& group : report.streams.at(0).region_groups)
    groups.push_back(fmt::format("{} {}x{}", group.name, group.durations.count, group.durations.median.value));
  return join(groups, ", ");
}

diagnosis::BottleneckReport verdict_of(const trace::TraceReport& report) {
  return diagnosis::analyse({.trace = &report}, {}, {});
}
std::string ruling_of(const trace::TraceReport& report) {
  const diagnosis::BottleneckReport verdict = verdict_of(report);
  CHECK(join(verdict.advice, " ").find("record") == std::string::npos);
  CHECK(join(verdict.advice, " ").find("_metrics") == std::string::npos);
  return std::string(name_of(verdict.verdict)) + (verdict.cause ? " " + verdict.cause->name : "");
}

const std::vector<std::string> budget_slots{"INSTR_EVENT_0", "INSTR_EVENT_1", "INSTR_VECTOR",   "MEMORY_STALL",
                                            "STREAM_STALL",  "LOCK_STALL",    "PORT_RUNNING_0", "PORT_RUNNING_1"};

}  // namespace

// Two passes have 2 * 50 + 6 * 400 = 2,500 cycles in regions, and 7 cycles of event0 between them.
TEST_CASE("a wait that ends 8 cycles after a watched input is that buffer's, and idle ends are no part of the run") {
  Drawing drawing;
  drawing.wait_for_a(9000, 100).passes(2, [](Drawing& d) { d.wait_for_a(1000, 100); }).high(lock, 7000);
  const trace::TraceReport report = drawing.report();
  CHECK(budget_in(report) == "8507 = 2500 + 7 + 0 + 6000 input a (S2MM 0) late");
  CHECK(ruling_of(report) == "input a");
  CHECK(verdict_of(report).summary ==
        Containing{"(1,2) waits for input a (S2MM 0) for 70.5% of the run. It arrives late from (1,1)"});
  CHECK(ruling_of(drawing.report("", {.slot_names = budget_slots})) == "input PORT_RUNNING_0");
  CHECK(ruling_of(drawing.report("")) == "unknown");
}

TEST_CASE("an input that trickles, or fills its stream, is slow") {
  const auto trickle = [](Drawing& d) {
    for (unsigned word = 0; word < 100; ++word) d.high(lock, 11).high(lock | in0);
    d.high(lock, 9);
  };
  CHECK(budget_in(Drawing().passes(2, trickle).report()) == "9761 = 2500 + 7 + 0 + 7254 input a (S2MM 0) slow");
  // The next buffer follows after a pause of one cycle.
  const auto full = [](Drawing& d) { d.high(lock | in0, 992).high(lock).high(lock | in0, 7); };
  CHECK(budget_in(Drawing().passes(2, full).report()) == "8507 = 2500 + 7 + 0 + 6000 input a (S2MM 0) slow");
}

TEST_CASE("a wait that no port explains goes to the one unwatched buffer, and to none if there are more") {
  Drawing drawing;
  drawing.passes(2, [](Drawing& d) { d.high(lock | in0, 100).high(lock | out0, 900).high(out0, 33); });
  CHECK(budget_in(drawing.report()) == "8705 = 2500 + 205 + 0 + 6000 input b (S2MM 1)");
  CHECK(verdict_of(drawing.report()).summary ==
        Containing{"by elimination, since its port is not traced. It comes from (2,1)"});
  const trace::TraceReport doubtful = drawing.report(budget_mlir("aie.use_lock(%barrier, Acquire, 1)"));
  CHECK(budget_in(doubtful) == "8705 = 2500 + 205 + 0 + 6000 the lock of b or barrier");
  CHECK(ruling_of(doubtful) == "unknown");
}

TEST_CASE("a wait that ends shortly before an output's last word is that output's") {
  const trace::TraceReport report =
      Drawing().passes(2, [](Drawing& d) { d.high(lock, 900).high(lock | out0, 100).high(out0, 22); }).report();
  CHECK(budget_in(report) == "8639 = 2500 + 139 + 0 + 6000 output c (MM2S 0) late");
  CHECK(ruling_of(report) == "output c");
}

TEST_CASE("short waits before most calls blame an input with two buffers, but not one that takes turns with the core") {
  CHECK(ruling_of(Drawing().passes(2, [](Drawing& d) { d.wait_for_a(100, 20); }).report()) == "input a");
  const trace::TraceReport single = Drawing().passes(2, [](Drawing& d) { d.high(lock, 100); }).report();
  CHECK(ruling_of(single) == "compute 0123abcd_mul");
  CHECK(ruling_of(Drawing().passes(2, [](Drawing& d) { d.high(lock, 400); }).report()) == "buffer b");
  CHECK(join(verdict_of(single).advice, " ") == Containing{"give b a second buffer"});
}

TEST_CASE("time outside the regions is the core's own, with its pattern") {
  Drawing drawing;
  for (unsigned pass = 0; pass < 3; ++pass) drawing.low(9999).passes(1, [](Drawing& d) { d.high(lock, 2).low(7); });
  const trace::TraceReport report = drawing.report(budget_mlir(
      "%n = arith.constant 4096 : index\n scf.for %k = %c0 to %n step %c2 {\n memref.store %c0, %p[%k]\n }"));
  CHECK(budget_in(report) == "23840 = 3750 + 20090 + 0");
  CHECK(ruling_of(report) == "compute core_0_2");
  CHECK(verdict_of(report).summary == Containing{"2 gaps of about 10,000 cycles"});
  CHECK(verdict_of(report).summary == Containing{"a loop of 2,048 rounds"});
}

TEST_CASE("what is left of a region that a loss cut is not time outside, and a wait that lost its end has no owner") {
  Drawing drawing;
  drawing.region(400).high(opens).high(vector_op, 100).lose(50).high(vector_op, 30).lose(20).low(199).high(closes);
  drawing.high(lock, 70).lose(10).low(4).region(400);
  CHECK(budget_in(drawing.report()) == "1286 = 1130 + 6 + 80 + 70 a lock of unknown purpose");
}

TEST_CASE("stalls within a region are waits or memory stalls, and only one of those") {
  const auto regions_with = [](unsigned stall) {
    Drawing drawing;
    for (unsigned call = 0; call < 4; ++call) drawing.high(opens).high(stall, 300).low(99).high(closes);
    return drawing.report("", {.slot_names = budget_slots});
  };
  CHECK(budget_in(regions_with(stream | conflict)) == "1603 = 400 + 3 + 0 + 1200 a stream");
  CHECK(budget_in(regions_with(conflict)) == "1603 = 1600 + 3 + 0");
  CHECK(ruling_of(regions_with(conflict)) == "memory core(1,2)");
}

TEST_CASE("a core that marks no region has a budget, and one short call has no verdict") {
  Drawing unmarked;
  unmarked.high(lock, 500).high(vector_op, 1000).wait_for_a(200, 50).high(vector_op, 1000).high(lock, 700);
  CHECK(budget_in(unmarked.report()) == "2200 = 0 + 2000 + 0 + 200 input a (S2MM 0) late");
  CHECK(ruling_of(unmarked.report()) == "compute core_0_2");
  CHECK(ruling_of(Drawing().high(lock, 5000).region(300).high(lock, 5000).report()) == "unknown");
}

TEST_CASE("regions are named by how often the design calls each kernel, unless another kernel fits as well") {
  Drawing drawing;
  drawing.passes(8, [](Drawing&) {});
  CHECK(groups_in(drawing.report()) == "0123abcd_mul 24x400, zero 8x50");
  CHECK(groups_in(drawing.report(budget_mlir("func.call @finish() : () -> ()"))) == "0123abcd_mul 24x400,  8x50");
  CHECK(groups_in(drawing.report("", {.slot_names = budget_slots})) == " 24x400,  8x50");
  // Kernels that are called equally often differ in their place.
  Drawing three;
  for (unsigned pass = 0; pass < 8; ++pass) three.passes(1, [](Drawing&) {}).region(2000);
  CHECK(groups_in(three.report(budget_mlir("func.call @finish() : () -> ()"))) ==
        "finish 8x2000, 0123abcd_mul 24x400, zero 8x50");
}

TEST_CASE("--macs gives a group its rate and its share of the peak") {
  Drawing drawing;
  drawing.passes(8, [](Drawing&) {});
  for (const char* macs : {"12800:bf16", "mul=12800:BF16", " 0123abcd_mul = 0x3200 : bfloat16"}) {
    const auto groups = drawing.report(budget_mlir(), {.macs = {macs}}).streams.at(0).region_groups;
    CHECK(groups.at(0).macs_per_cycle == 32);
    CHECK(groups.at(0).peak_percent == 25);
    CHECK(groups.at(0).vector_percent == 25);
    CHECK_FALSE(groups.at(1).macs_per_cycle);
  }
  CHECK_FALSE(drawing.report(budget_mlir(), {.macs = {"100:float"}}).streams.at(0).region_groups.at(0).peak_percent);
  for (const char* macs : {"12800", "0:bf16", "x:bf16", "1:bf17", "=1:bf16", "mull=1:bf16"}) {
    CHECK_THROWS_AS(std::ignore = drawing.report(budget_mlir(), {.macs = {macs}}), UsageError);
  }
}

TEST_CASE("a budget adds up to its run whatever the trace holds, and words that recur change nothing") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    Drawing drawing;
    std::uint64_t cycles = 0;
    drawing.high(opens);
    for (unsigned frame = 0; frame < 4000; ++frame) {
      constexpr auto masks =
          std::to_array<unsigned>({vector_op, vector_op | in0, lock, lock | in0, lock | out0, out0, stream, conflict});
      const std::uint64_t idle = random() % 2;
      const std::uint64_t length = 1 + 7 * (random() % 3);
      const auto mask =
          random() % 16 == 0 ? static_cast<unsigned>(1 + random() % 255) : masks.at(random() % masks.size());
      drawing.low(idle).high(mask, length);
      const std::uint64_t lost = random() % 500 == 0 ? 40 : 0;
      if (lost != 0) drawing.lose(lost);
      cycles += idle + length + lost;
    }
    const trace::TraceReport report = drawing.high(closes).report();
    const trace::Budget& budget = report.streams.at(0).budget.value();
    INFO(seed);
    CHECK(budget.cycles.value == cycles + 1);
    CHECK(budget.region_cycles + budget.outside_cycles + budget.lost_cycles + budget.wait_cycles() == budget.cycles);
    // With a range, every word is decoded.
    CHECK(budget_in(report) == budget_in(drawing.report(budget_mlir(), {.cycles = CycleRange{}})));
  }
}

TEST_CASE("five multiplications from Strix silicon have the budgets that were worked out separately") {
  struct Case {
    const char* folder;
    std::uint64_t cycles;
    double busy, first_wait, lost;
    const char* ruling;
  };
  for (const Case& known :
       {Case{"zeroing-loop", 2'455'751, 100, 0, 0, "compute core_0_2"},
        Case{"zeroing-loop-wider-tile", 1'512'057, 100, 0, 0, "compute core_0_2"},
        Case{"starved", 133'287, 29.2, 70.7, 0, "input A_L2L1_0_0"},
        Case{"starved-on-unwatched-input", 172'409, 42.9, 46.2, 0.9, "input B_L2L1_0_0"},
        Case{"compute-with-overruns", 388'284, 93.7, 0.9, 5.3, "compute c894e098_matmul_bf16_f32"}}) {
    const std::optional<std::string> folder = data_path(std::string("budgets/") + known.folder);
    if (!folder) return;
    const trace::TraceReport report =
        report_with(recording_of(read_file(*folder + "/trace.txt")), {open_source(*folder + "/design.mlir")});
    const trace::Budget& budget = report.streams.at(0).budget.value();
    INFO(known.folder);
    CHECK(budget.cycles.value == known.cycles);
    CHECK(std::abs(budget.percent(budget.region_cycles + budget.outside_cycles) - known.busy) < 0.15);
    CHECK(std::abs(budget.percent(budget.waits.empty() ? Cycles{} : budget.waits[0].cycles) - known.first_wait) < 0.06);
    CHECK(std::abs(budget.percent(budget.lost_cycles) - known.lost) < 0.06);
    CHECK(ruling_of(report) == known.ruling);
  }
}

}  // namespace aieutil::testing
