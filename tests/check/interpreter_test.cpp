// Expected values are worked out by hand from what each instruction means and from its latency in llvm-aie.

#include "array/core/interpreter.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "array/core/assembler.hpp"
#include "base/error.hpp"

namespace aieutil::scalar {
namespace {

constexpr std::array interpreted{Generation::aie_ml, Generation::aie2p};

struct Run {
  Run(Generation generation, std::string_view text, DataMemory memory = {})
      : code(assemble(generation, text)), interpreter(generation, code.words, std::move(memory)) {}

  std::string step() {
    const Step step = interpreter.next(state);
    switch (step.kind) {
      case StepKind::acquire: return fmt::format("a{}:{}", step.lock, step.value);
      case StepKind::release: return fmt::format("r{}:{}", step.lock, step.value);
      case StepKind::mark: return fmt::format("m{}", step.value);
      case StepKind::gave_up: return fmt::format("[{}]", name_of(step.obstacle));
      default: return std::string(name_of(step.kind));
    }
  }
  /// Up to the end of the program.
  std::string steps(std::uint64_t most = 100) {
    std::string text;
    for (; most > 0 && !text.ends_with("done") && !text.ends_with(']'); --most)
      text += (text.empty() ? "" : " ") + step();
    return text;
  }

  CoreCode code;
  Interpreter interpreter;
  State state;
};

/// The same on both generations.
std::string steps_of(const std::string& text, const DataMemory& memory = {}) {
  const std::string first = Run(interpreted[0], text, memory).steps();
  const std::string second = Run(interpreted[1], text, memory).steps();
  return first == second ? first : first + " or " + second;
}

/// Releases with r1 in each of the next bundles, which shows what it holds there.
std::string watch(int bundles) {
  std::string text;
  for (int n = 0; n < bundles; ++n) text += "rel.imm a=0 b=r1;";
  return text;
}

const std::string pointer = "movxm.imm d=p0 a=0x70100;";

}  // namespace

TEST_CASE("a core yields its locks, kernels and marks in order, and then stays done") {
  CHECK(steps_of("repeat 2; acquire 49 -1; mark 0; call k; mark 1; release 16 2; end; kernel k") ==
        "a49:-1 m0 kernel m1 r16:2 a49:-1 m0 kernel m1 r16:2 done");
  Run run(Generation::aie_ml, "done");
  CHECK(run.step() + run.step() == "donedone");
  CHECK_FALSE(can_interpret(Generation::aie));
}

TEST_CASE("a result lands after its latency, and until then readers get the old value") {
  const std::string start = pointer + "movx.imm d=r1 a=1; movx.imm d=r4 a=5; st.offset a=r4 p=p0 o=0;";
  CHECK(steps_of(start + "add d=r1 a=r4 b=r4;" + watch(1)) == "r0:10 done");
  CHECK(steps_of(start + "mul d=r1 a=r4 b=r4;" + watch(2)) == "r0:1 r0:25 done");
  CHECK(steps_of(start + "mov.d3 d=r1 a=r4;" + watch(4)) == "r0:1 r0:1 r0:1 r0:5 done");
  CHECK(steps_of(start + "lda.offset d=r1 p=p0 o=0;" + watch(7)) == "r0:1 r0:1 r0:1 r0:1 r0:1 r0:1 r0:5 done");
  // The addend of a multiply-accumulate is read one bundle late, so two in a row add up.
  CHECK(Run(Generation::aie2p, start + "mac d=r1 a=r4 b=r4; mac d=r1 a=r4 b=r4;" + watch(2)).steps() ==
        "r0:26 r0:51 done");
}

TEST_CASE("a narrow store reads its register six bundles late") {
  const auto stored = [](int nops) {
    return steps_of(pointer +
                    fmt::format("movx.imm d=r4 a=5; st.s8.offset a=r4 p=p0 o=1; nops {}; movx.imm d=r4 a=-2;"
                                "nops 7; lda.s8.offset d=r1 p=p0 o=1; nops 6;",
                                nops) +
                    watch(1));
  };
  CHECK(stored(4) == "r0:-2 done");
  CHECK(stored(5) == "r0:5 done");
}

TEST_CASE("five bundles follow a jump, whose condition is read at the jump") {
  CHECK(steps_of("movx.imm d=r1 a=0; jz a=r1 t=on; movx.imm d=r1 a=1;" + watch(6) + "on:; mark 0") ==
        "r0:1 r0:1 r0:1 r0:1 m0 done");
  CHECK(steps_of("movx.imm d=r1 a=2; movxm.imm d=p1 a=top; top:; jnzd d=r1 a=r1 t=p1; nops 4;" + watch(1)) ==
        "r0:1 r0:0 r0:-1 done");
}

TEST_CASE("a hardware loop makes its passes without delay slots") {
  CHECK(steps_of("movxm.imm d=ls a=first; movxm.imm d=le a=last; movxm.imm d=lc a=3; nops 7;"
                 "first:; mark 0; last:; mark 1") == "m0 m1 m0 m1 m0 m1 done");
}

TEST_CASE("scalar arithmetic gives what its definition says") {
  struct Case {
    const char* operation;
    std::int64_t a, b, result;
  };
  for (const Case& one : std::initializer_list<Case>{{"sub", 3, 5, -2},
                                                     {"and", 12, 10, 8},
                                                     {"or", 12, 10, 14},
                                                     {"xor", 12, 10, 6},
                                                     {"lt", -1, 0, 1},
                                                     {"ltu", -1, 0, 0},
                                                     {"ge", -1, 0, 0},
                                                     {"geu", -1, 0, 1},
                                                     {"eq", 7, 7, 1},
                                                     {"ne", 7, 7, 0},
                                                     {"lshl", 3, 4, 48},
                                                     {"lshl", -8, -28, 15},
                                                     {"ashl", -8, -2, -2},
                                                     {"mul", -3, 7, -21}}) {
    CAPTURE(one.operation);
    CHECK(steps_of(fmt::format("movxm.imm d=r4 a={}; movxm.imm d=r5 a={}; {} d=r1 a=r4 b=r5; nops 1;", one.a, one.b,
                               one.operation) +
                   watch(1)) == fmt::format("r0:{} done", one.result));
  }
  for (const Case& one : std::initializer_list<Case>{{"abs", -9, 0, 9},
                                                     {"clz", 255, 0, 24},
                                                     {"extend.s8", 0x1FE, 0, -2},
                                                     {"extend.u16", -1, 0, 65535},
                                                     {"eqz", 0, 0, 1},
                                                     {"nez", 4, 0, 1}}) {
    CAPTURE(one.operation);
    CHECK(steps_of(fmt::format("movxm.imm d=r4 a={}; {} d=r1 a=r4;", one.a, one.operation) + watch(1)) ==
          fmt::format("r0:{} done", one.result));
  }
  const std::string two = "movx.imm d=r4 a=-1; movx.imm d=r5 a=2;";
  CHECK(steps_of(two + "add d=r1 a=r4 b=r5; adc d=r1 a=r5 b=r5;" + watch(1)) == "r0:5 done");
  CHECK(steps_of(two + "sub d=r1 a=r5 b=r4; sbc d=r1 a=r5 b=r5;" + watch(1)) == "r0:-1 done");
  CHECK(steps_of(two + "movx.imm d=r27 a=0; sel.eqz d=r1 a=r4 b=r5;" + watch(1)) == "r0:-1 done");
}

TEST_CASE("the interpreter gives up where it would have to guess, and says where") {
  CHECK(steps_of("release 48 1; branch_on_data") == "r48:1 [branches on data]");
  CHECK(steps_of("acq.imm a=48 b=r9") == "[uses a lock that depends on data]");
  CHECK(steps_of("j.reg t=p3") == "[jumps to an address that depends on data]");
  CHECK(steps_of("j.imm t=0x3000; nops 5") == "[has an instruction that is not known]");
  Run run(Generation::aie2p, "nops 3; here:; jz a=r9 t=here");
  CHECK(run.interpreter.next(run.state).pc == run.code.labels.at("here"));
  const State stopped = run.state;
  CHECK(run.step() == "[branches on data]");
  CHECK(run.state == stopped);
}

TEST_CASE("a kernel is skipped with what it may do, and a function that takes a lock is followed") {
  for (const Generation generation : interpreted) {
    Run run(generation, "call a; call b; mov.ss; release 48 1; kernel a marks; kernel b stream cascade");
    const Step first = run.interpreter.next(run.state);
    CHECK(first.callee == run.code.labels.at("a"));
    CHECK(first.bundles == 6);
    CHECK(first.effects == Effects{.event0 = true, .event1 = true});
    CHECK(run.interpreter.next(run.state).effects == Effects{.writes_stream = true, .writes_cascade = true});
    CHECK(run.interpreter.next(run.state).effects == Effects{.reads_stream = true});
  }
  CHECK(steps_of("call take; mark 0; done; take:; acquire 50 -1; ret; nops 5") == "a50:-1 m0 done");
  CHECK(steps_of("movx.imm d=r1 a=1; call k;" + watch(1) + "kernel k") == "kernel [uses a lock that depends on data]");
}

TEST_CASE("the cases of a kernel's switch are found in its table") {
  // The call and `done` take 30 bytes and the jump 18, with their nops, so the case begins at 48.
  const std::string text = "call k; done; nops 5; k:; j.reg t=p3; nops 7; case:; mark 1; ret; nops 5";
  const auto effects_with = [&](DataMemory memory) {
    Run run(Generation::aie_ml, text, std::move(memory));
    REQUIRE(run.code.labels.at("case") == 48);
    return run.interpreter.next(run.state).effects;
  };
  CHECK(effects_with({.words = {{0, 48}, {4, 48}, {8, 48}}}) == Effects{.event1 = true});
  CHECK(effects_with({.words = {{0, 48}}}) == Effects{.unseen_code = true});
}

TEST_CASE("the result of a scalar routine is known") {
  CHECK(steps_of("movx.imm d=r1 a=6; call square; rel.imm a=0 b=r0; done; square:; ret; mul d=r0 a=r1 b=r1; nops 4") ==
        "kernel r0:36 done");
}

TEST_CASE("memory is known if it is configured, stored or written from outside, unless others may change it") {
  const std::string loop = "repeat @0x100; mark 0; end";
  const std::string store = pointer + "movx.imm d=r4 a=1; st.offset a=r4 p=p0 o=0;";
  CHECK(steps_of(loop) == "m0 [branches on data]");
  CHECK(steps_of(loop, {.words = {{0x100, 2}}}) == "m0 m0 done");
  CHECK(steps_of(store + loop, {.words = {{0x100, 2}}}) == "m0 done");
  CHECK(steps_of(store + loop, {.buffers = {{0x80, 0x100}}}) == "m0 [branches on data]");
  CHECK(steps_of(store + "call fill;" + loop + "; done; fill:; ret; st.offset a=r9 p=p0 o=0; nops 4") ==
        "kernel m0 [branches on data]");
  Run run(Generation::aie_ml, "acquire 48 -1;" + loop, {.words = {{0x100, 1}}});
  CHECK(run.step() == "a48:-1");
  Interpreter::write(run.state, 0x100, 3);
  CHECK(run.steps() == "m0 m0 m0 done");
}

TEST_CASE("a core names its neighbours' locks south, west, north, and then its own") {
  CHECK(lock_of(tile_at(1, 3), 2)->tile == tile_at(1, 2));
  CHECK(lock_of(tile_at(1, 3), 17)->tile == tile_at(0, 3));
  CHECK(lock_of(tile_at(1, 3), 47)->tile == tile_at(1, 4));
  CHECK(lock_of(tile_at(1, 3), 63)->tile == tile_at(1, 3));
  CHECK(lock_of(tile_at(1, 3), 63)->lock == 15);
  CHECK_FALSE(lock_of(tile_at(0, 3), 16));
}

TEST_CASE("a counted loop is skipped up to its last pass, and no further") {
  Run run(Generation::aie_ml, "repeat 1000000000; acquire 48 -1; release 49 1; end");
  CHECK(run.steps(2) == "a48:-1 r49:1");
  const State earlier = run.state;
  CHECK(run.steps(2) == "a48:-1 r49:1");
  REQUIRE(run.interpreter.repeats(earlier, run.state, 2) == 999'999'998);
  CHECK_THROWS_AS(run.interpreter.skip(earlier, run.state, 2, 999'999'999), Error);
  run.interpreter.skip(earlier, run.state, 2, 999'999'997);
  CHECK(run.steps() == "a48:-1 r49:1 done");
}

TEST_CASE("a loop whose 64-bit counter is compared by xor and or is skipped too") {
  Run run(Generation::aie2p,
          "movx.imm d=r4 a=0; movx.imm d=r5 a=0; movx.imm d=r6 a=0; movx.imm d=r7 a=1000; top:; mark 0;"
          "add.imm d=r4 a=r4 b=1; adc d=r5 a=r5 b=r6; xor d=r1 a=r4 b=r7; or d=r1 a=r1 b=r5; jnz a=r1 t=top; nops 5");
  run.steps(2);
  const State earlier = run.state;
  run.steps(1);
  CHECK(run.interpreter.repeats(earlier, run.state, 1) == 997);
}

TEST_CASE("skipping periods of a random loop ends in the state that playing them does") {
  std::mt19937 random(17);
  const auto pick = [&](const auto& choices) { return *(choices.begin() + random() % choices.size()); };
  const std::array operations{"add", "sub", "and", "or",  "xor",  "lt",   "ltu",
                              "ge",  "eq",  "ne",  "mul", "lshl", "ashl", "adc"};
  const std::array numbers{0, 1, 2, 3, -1, -2, -4, 16, 37, 200, -20, -31, 0x7FFFFFF0, -150};
  int skipped = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const std::string text = fmt::format(
        "{}movxm.imm d=r4 a={}; movxm.imm d=r5 a={}; movxm.imm d=r6 a={}; st.offset a=r4 p=p0 o=0;"
        "forever; lda.offset d=r4 p=p0 o=0; nops 6; add.imm d=r4 a=r4 b={}; st.offset a=r4 p=p0 o=0;"
        "{} d=r7 a=r4 b=r5; nops 1; {} d=r7 a=r7 b=r6; nops 1; jz a=r7 t=other; nops 5;"
        "mark 0; j.imm t=both; nops 5; other:; mark 1; both:; release 48 1; end",
        pointer, pick(numbers), pick(numbers), pick(numbers), pick(std::array{1, -1, 2, 4, 3}), pick(operations),
        pick(operations));
    CAPTURE(text);
    Run run(pick(interpreted), text);
    run.steps(2);
    const State earlier = run.state;
    const std::string period = run.steps(2);
    if (period.ends_with(']')) continue;
    const std::uint64_t periods = std::min<std::uint64_t>(run.interpreter.repeats(earlier, run.state, 2), 250);
    State jumped = run.state;
    run.interpreter.skip(earlier, jumped, 2, periods);
    std::uint64_t same = 0;
    while (same < periods && run.steps(2) == period) ++same;
    REQUIRE(same == periods);
    REQUIRE(jumped == run.state);
    skipped += periods > 10 ? 1 : 0;
  }
  CHECK(skipped > 100);
}

}  // namespace aieutil::scalar
