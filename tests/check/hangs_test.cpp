// Each kind of hang that users have reported in public, rebuilt small. Instruction numbers follow from the builder:
// a host transfer is three instructions, and a wait one.

#include <algorithm>

#include "check/rig.hpp"
#include "support/design_faults.hpp"

namespace aieutil::testing {
namespace {

constexpr std::string_view one_in_one_out = "acquire 49 -1; acquire 50 -1; release 48 1; release 51 1";

/// in -> core -> out, in buffers of 64 bytes. With `second_input`, in2 feeds the core's locks 4 and 5.
DesignBuilder core_between(std::string_view body = one_in_one_out, std::string_view loop = "forever",
                           bool second_input = false) {
  DesignBuilder design("npu1");
  design.ring(worker, s2mm0, 0, 2, 0x400, 64, 0);
  design.ring(worker, mm2s0, 2, 2, 0x800, 64, 2);
  design.route(shim, 0, worker, 0);
  design.route(worker, 0, shim, 0);
  if (second_input) {
    design.ring(worker, s2mm1, 4, 2, 0xC00, 64, 4);
    design.route(shim, 1, worker, 1, 1);
  }
  design.set_program(worker, program(fmt::format("{}; {}; end; kernel k cascade", loop, body)));
  return design;
}

DesignBuilder two_inputs() {
  return core_between(fmt::format("acquire 53 -1; {}; release 52 1", one_in_one_out), "forever", true);
}

/// in -> memory tile -> out, in buffers of 64 bytes.
DesignBuilder through_memory() {
  DesignBuilder design("npu1");
  design.ring(staging, s2mm0, 0, 2, 0, 64, 0);
  design.ring(staging, mm2s0, 2, 2, 0, 64, 0);
  design.route(shim, 0, staging, 0);
  design.route(staging, 0, shim, 0);
  return design;
}

DesignBuilder transfers(std::uint32_t bytes_in, std::uint32_t bytes_out, unsigned repeat_out = 0, bool token = true) {
  DesignBuilder run("npu1");
  run.host_transfer(0, mm2s0, 0, 0, bytes_in);
  run.host_transfer(0, s2mm0, 1, 1, bytes_out, token, repeat_out);
  run.wait(0, s2mm0);
  return run;
}

check::CheckReport checked(const DesignBuilder& design, const DesignBuilder& run) {
  return testing::checked(design_of(design, run));
}

std::string chain_text(const check::CheckReport& report) {
  std::string text;
  for (const diagnosis::WaitStep& step : report.chain) text += step.name + " > ";
  return report.chain.empty() ? "" : text + report.chain.back().waits_for;
}

}  // namespace

TEST_CASE("a sound design finishes with nothing to say") {
  CHECK(gist(checked(core_between(), transfers(576, 576))) == "finishes:");
  CHECK(gist(checked(through_memory(), transfers(576, 576))) == "finishes:");
}

TEST_CASE("mlir-aie 3254: a wait on a channel where no task issues a token") {
  const check::CheckReport report = checked(core_between(), transfers(64, 64, 0, false));
  CHECK(gist(report) == "hangs: error wait-without-token");
  CHECK(report.summary ==
        "It hangs: instruction 6 waits for out, but no transfer there asks for a token (issue_token).");
  CHECK(report.findings[0].instruction == 6);
  // That holds even where the core cannot be followed.
  CHECK(checked(core_between("branch_on_data"), transfers(64, 64, 0, false)).verdict == check::Verdict::hangs);
}

TEST_CASE("mlir-aie 3672: bytes that do not fill the memory tile's buffer") {
  const check::CheckReport report = checked(through_memory(), transfers(96, 96));
  CHECK(gist(report) == "hangs: error partial-buffer");
  CHECK(
      report.summary ==
      "It hangs: instruction 6 waits for 96 bytes from out, but in sends 96 bytes, which leaves a buffer of S2MM 0 of "
      "(0,1) with 32 of its 64 bytes.");
}

TEST_CASE("mlir-aie 3346: a dimension that counts both as length and as repeat count") {
  const check::CheckReport report = checked(core_between(), transfers(9 * 64, 9 * 64, 1));
  CHECK(gist(report) == "hangs: error input-too-short");
  CHECK(report.summary == "It hangs: instruction 6 waits for 18 buffers from out, but in sends enough for 9.");
  CHECK(chain_text(report) == "out > core (0,2) > in > the host, which has queued no transfer");
  CHECK(report.stopped_at == 6);
}

TEST_CASE("mlir-air 1822: all tasks of one input are queued before any of the other") {
  const auto with_tasks = [](unsigned count) {
    DesignBuilder run("npu1");
    run.host_transfer(0, s2mm0, 15, 2, 64 * count, true);
    for (unsigned n = 0; n < count; ++n) run.host_transfer(0, mm2s0, n, 0, 64);
    run.host_transfer(0, mm2s1, 14, 1, 64 * count);
    run.wait(0, s2mm0);
    return checked(two_inputs(), run);
  };
  CHECK(gist(with_tasks(4)) == "finishes:");
  // Two fill the core's buffers, one is at work and four wait; whether the array is that far is a matter of timing.
  CHECK(gist(with_tasks(7)) == "finishes: warning queue-overflow");
  const check::CheckReport report = with_tasks(12);
  CHECK(report.verdict == check::Verdict::hangs);
  CHECK(report.findings[0].rule == check::Rule::queue_overflow);
  CHECK(report.summary.ends_with("instruction 26 queues a task on in while four still wait there, so it is dropped."));
}

TEST_CASE("stream 115: only the first of two inputs gets a transfer") {
  const check::CheckReport report = checked(two_inputs(), transfers(64, 64));
  CHECK(gist(report) == "hangs: error input-never-fed");
  CHECK(
      report.summary ==
      "It hangs: instruction 6 waits for 1 buffer from out, but in2 is never given a transfer, though S2MM 1 of (0,2) "
      "expects its data.");
}

TEST_CASE("stream 115: a memory tile sends a buffer once, and the core expects it again") {
  DesignBuilder design = core_between(fmt::format("acquire 53 -1; {}; release 52 1", one_in_one_out));
  design.ring(worker, s2mm1, 4, 2, 0xC00, 64, 4);
  design.route(staging, 0, worker, 1, 1);
  design.set_descriptor(staging, 0, {.byte_address = memory_tile_own_address, .words = 16});
  design.start(staging, mm2s0, 0);
  const check::CheckReport report = checked(design, transfers(128, 128));
  CHECK(gist(report) == "hangs: error channel-ended");
  CHECK(report.summary ==
        "It hangs: instruction 6 waits for 2 buffers from out, but after 1 of them MM2S 0 of (0,1) has finished its "
        "last task.");
}

TEST_CASE("mlir-aie 3077: a repeated chain takes a preset lock that nothing refills") {
  DesignBuilder design("npu1");
  design.route(staging, 0, shim, 0);
  design.set_lock(staging, 0, 1);
  design.set_descriptor(
      staging, 0,
      {.byte_address = memory_tile_own_address, .words = 16, .acquire = LockStep{memory_tile_own_lock, -1}});
  design.start(staging, mm2s0, 0, 3);
  DesignBuilder run("npu1");
  run.host_transfer(0, s2mm0, 0, 0, 4 * 64, true);
  run.wait(0, s2mm0);
  const check::CheckReport report = checked(design, run);
  CHECK(gist(report) == "hangs: error lock-never-released");
  CHECK(report.summary.ends_with("takes lock 0 of (0,1) on every pass; it starts at 1 and nothing releases it."));
}

TEST_CASE("mlir-aie 2653: the wait comes before the transfer that it needs") {
  DesignBuilder run = transfers(64, 128);
  run.host_transfer(0, mm2s0, 2, 0, 64);
  CHECK(checked(core_between(), run).summary ==
        "It hangs: instruction 6 waits for 2 buffers from out, but in sends enough for 1; its next transfer comes only "
        "at "
        "instruction 9.");
}

TEST_CASE("mlir-aie 3257: a core wants more buffers at once than there are") {
  const check::CheckReport report =
      checked(core_between("acquire 49 -3; acquire 50 -1; release 48 3; release 51 1"), transfers(192, 64));
  CHECK(gist(report) == "hangs: error deadlock");
  CHECK(report.summary.ends_with("core (0,2) for lock 1 of (0,2); S2MM 0 of (0,2) for lock 0 of (0,2)."));
}

TEST_CASE("mlir-aie 317: a core without an outer loop hangs the second run") {
  const check::CheckReport report = checked(core_between(one_in_one_out, "repeat 2"), transfers(128, 128));
  CHECK(gist(report) == "finishes: warning second-run");
  CHECK(report.summary ==
        "It finishes once, but a second run hangs: instruction 6 waits for 2 buffers from out, but the program of core "
        "(0,2) has ended.");
}

TEST_CASE("what cannot be followed is never called a hang") {
  for (const char* obstacle : {"branch_on_data", "call k"}) {
    const check::CheckReport report =
        checked(core_between(fmt::format("{}; {}", obstacle, one_in_one_out)), transfers(64, 640));
    CHECK(gist(report) == "unknown: note not-followed");
    CHECK(report.findings[0].tile == worker);
  }
  compiled::CompiledDesign design = design_of(core_between(), transfers(64, 640));
  design.sequences.clear();
  CHECK(testing::checked(design).summary ==
        "Whether it finishes is unknown: no instruction stream, such as insts.bin, was given.");
}

TEST_CASE("each rule on descriptors fires for its mistake") {
  const auto with = [](Tile tile, DmaChannel channel, unsigned id, const Descriptor& descriptor) {
    DesignBuilder design = core_between();
    design.set_descriptor(tile, id, descriptor);
    design.start(tile, channel, id);
    return gist(checked(design, transfers(64, 64)));
  };
  const std::string unrouted = "note channel-without-route";
  CHECK(with(worker, s2mm1, 9, {.byte_address = 0xFFF0, .words = 16}) ==
        "finishes: warning bd-out-of-range, " + unrouted);
  CHECK(with(worker, s2mm1, 9, {.byte_address = 0x400, .words = 16}) ==
        "finishes: warning writers-overlap, " + unrouted);
  CHECK(with(worker, s2mm1, 9, {.words = 16, .valid = false}) == "finishes: note bd-invalid, " + unrouted);
  CHECK(with(worker, s2mm1, 9, {}) == "finishes: note bd-empty, " + unrouted);
  CHECK(with(staging, s2mm1, 9, {.byte_address = memory_tile_own_address, .words = 16}) ==
        "finishes: warning bd-wrong-bank, " + unrouted);
  DesignBuilder run("npu1");
  run.set_descriptor(shim, 0, {.words = 16});
  run.start(shim, mm2s0, 0, 0, true);
  run.wait(0, mm2s0);
  CHECK(gist(checked(core_between(), run)) == "finishes: warning address-not-patched, note receiver-never-started");
}

TEST_CASE("a descriptor that is rewritten while it is queued is a race") {
  DesignBuilder run("npu1");
  run.host_transfer(0, s2mm0, 1, 1, 256, true);
  run.host_transfer(0, mm2s0, 2, 0, 64);
  run.host_transfer(0, mm2s0, 0, 0, 64);
  run.host_transfer(0, mm2s0, 0, 0, 128);
  run.wait(0, s2mm0);
  CHECK(gist(checked(core_between(), run)) == "finishes: warning bd-overwritten");
}

TEST_CASE("an output whose transfer is too short holds up the one that is awaited") {
  DesignBuilder design = core_between(fmt::format("acquire 52 -1; {}; release 53 1", one_in_one_out));
  design.ring(worker, mm2s1, 4, 2, 0xC00, 64, 4);
  design.route(worker, 1, shim, 1, 1);
  DesignBuilder run("npu1");
  run.host_transfer(0, mm2s0, 0, 0, 9 * 64);
  run.host_transfer(0, s2mm1, 2, 2, 3 * 64);
  run.host_transfer(0, s2mm0, 1, 1, 9 * 64, true);
  run.wait(0, s2mm0);
  // Three buffers reach the host and two stay in the core's memory. The switches have no room for the rest.
  const check::CheckReport report = checked(design, run);
  CHECK(report.summary ==
        "It hangs: instruction 9 waits for 9 buffers from out, but after 5 of them out2 has no transfer to take its "
        "data, which holds up the rest.");
  CHECK(gist(report) == "hangs: error output-not-taken");
}

TEST_CASE("mlir-aie 3702: packets for two receivers pass one arbiter") {
  const auto with_second_arbiter = [](unsigned arbiter) {
    using Ports = SwitchRegisters;
    const Ports& ports = switch_of(Generation::aie_ml, TileKind::memory);
    DesignBuilder design("npu1");
    DesignBuilder run("npu1");
    for (const std::uint8_t n : {std::uint8_t{0}, std::uint8_t{1}}) {
      const DmaChannel sender{DmaDirection::mm2s, n};
      design.set_descriptor(staging, 24U * n, {.byte_address = memory_tile_own_address + 0x100U * n, .words = 32});
      design.start(staging, {DmaDirection::s2mm, n}, 24U * n);
      design.route(shim, n, staging, n, n);
      design.connect_packets(staging, slave_port(PortKind::south, n), master_port(PortKind::dma, n), n);
      run.set_descriptor(shim, n, {.words = 15, .packet = PacketLabel{.id = n}});
      run.patch(shim, n, n);
      run.start(shim, sender, n, 0, true);
      run.wait(0, sender);
    }
    design.write(staging, ports.configuration(PortRole::master, 1),
                 {Ports::master_selects.put(2) | Ports::master_arbiter.put(arbiter)},
                 Ports::master_selects.mask() | Ports::master_arbiter.mask());
    design.write(staging, ports.slot(*ports.index_of(slave_port(PortKind::south, 1)), 0),
                 {Ports::slot_select.put(1) | Ports::slot_arbiter.put(arbiter)},
                 Ports::slot_select.mask() | Ports::slot_arbiter.mask());
    return checked(design, run);
  };
  CHECK(gist(with_second_arbiter(1)) == "finishes:");
  const check::CheckReport report = with_second_arbiter(0);
  REQUIRE(gist(report) == "finishes: warning shared-arbiter");
  CHECK(report.findings[0].message.starts_with("packets for different receivers share arbiter 0 of (0,1)"));
}

TEST_CASE("a task that only the second run drops is said to be that run's, and the summary tells of it") {
  // Each run uses one of four tasks; the core's two input and two output buffers take little more.
  DesignBuilder run("npu1");
  for (unsigned n = 0; n < 4; ++n) run.host_transfer(0, mm2s0, n, 0, 640);
  run.host_transfer(0, s2mm0, 4, 1, 640, true);
  run.wait(0, s2mm0);
  CHECK(checked(core_between(), run).summary ==
        "It finishes twice, but instruction 8 of the second run queues a task on in while four still wait there, so it "
        "is dropped.");
}

TEST_CASE("a first run that finishes is told, though the second cannot be followed") {
  const check::CheckReport report =
      checked(core_between(fmt::format("{}; branch_on_data", one_in_one_out)), transfers(64, 64));
  CHECK(gist(report) == "finishes: note not-followed");
  CHECK(report.summary.starts_with(
      "It finishes once; whether a second run does is unknown: in (0,2), the core branches"));
}

TEST_CASE("the chain of a hang at an empty descriptor ends there") {
  DesignBuilder design("npu1");
  design.ring(staging, s2mm0, 0, 2, 0, 64, 0);
  design.ring(staging, mm2s0, 2, 2, 0, 0, 0);
  design.route(shim, 0, staging, 0);
  design.route(staging, 0, shim, 0);
  const check::CheckReport report = checked(design, transfers(64, 64));
  CHECK(report.findings[0].rule == check::Rule::bd_empty);
  CHECK(chain_text(report) == "out > MM2S 0 of memory(0,1) > a descriptor that is not empty");
}

TEST_CASE("each instruction stream is checked, and the gravest verdict is the design's") {
  compiled::CompiledDesign design = design_of(core_between(), transfers(64, 64));
  design.sequences.push_back(transfers(128, 128).sequence());
  CHECK(testing::checked(design).summary == "Each of 2 instruction streams finishes, and so does its second run.");
  design.sequences.push_back(transfers(64, 128).sequence());
  design.sequences.back().name = "large";
  const check::CheckReport report = testing::checked(design);
  CHECK(gist(report) == "hangs: error input-too-short");
  CHECK(report.summary == "In large, it hangs: instruction 6 waits for 2 buffers from out, but in sends enough for 1.");
}

TEST_CASE("among several configurations none is guessed, and none gets another's names") {
  compiled::CompiledDesign design = design_of(core_between("branch_on_data"), transfers(64, 64, 0, false));
  design.configurations.push_back(through_memory().configuration());
  CHECK(gist(testing::checked(design)) == "unknown: note not-followed");

  const auto loading = [](std::size_t configuration, const DesignBuilder& run) {
    compiled::InstructionSequence sequence = run.sequence();
    sequence.name = fmt::format("run{}", configuration);
    sequence.instructions.insert(sequence.instructions.begin(),
                                 {.operation = compiled::ConfigurationLoad{.configuration = configuration}});
    return sequence;
  };
  design.sequences = {loading(0, DesignBuilder("npu1")), loading(1, transfers(64, 128)), transfers(64, 64).sequence()};
  const check::CheckReport report = testing::checked(design);
  CHECK(report.summary.starts_with("In run1, it hangs: instruction 6 waits for 2 buffers from S2MM 0 of (0,0), but"));
  CHECK(
      report.findings.back().message.starts_with("an instruction stream that loads no configuration is checked only"));
}

TEST_CASE("every fault that is put into a design is found, with a cause of its kind") {
  using enum check::Rule;
  const std::array<std::vector<check::Rule>, 7> causes{{{wait_without_token},
                                                        {route_dead_end, channel_without_route},
                                                        {input_never_fed},
                                                        {partial_buffer},
                                                        {input_too_short},
                                                        {core_not_enabled},
                                                        {deadlock}}};
  const compiled::CompiledDesign sound =
      one_core_design("npu1", program(fmt::format("forever; {}; end", one_in_one_out)));
  std::mt19937 random(3);
  for (std::size_t trial = 0; trial < 4 * causes.size(); ++trial) {
    const check::CheckReport report =
        testing::checked(with_fault(sound, static_cast<DesignFault>(trial % causes.size()), random).value());
    CAPTURE(report.summary);
    REQUIRE(report.verdict == check::Verdict::hangs);
    CHECK(std::ranges::count(causes[trial % causes.size()], report.findings[0].rule) == 1);
  }
}

}  // namespace aieutil::testing
