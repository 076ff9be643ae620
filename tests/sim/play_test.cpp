#include "sim/design/play.hpp"

#include <fmt/format.h>

#include <random>

#include "sim/probe.hpp"
#include "support/core_assembler.hpp"
#include "support/design_builder.hpp"

namespace aieutil::testing {
namespace {

using sim::Doubt;
using sim::Race;

constexpr Tile host_tile = tile_at(0, 0);
constexpr Tile staging_tile = tile_at(0, 1);
constexpr Tile lower_core = tile_at(0, 2);
constexpr Tile upper_core = tile_at(0, 3);
constexpr DmaChannel in0{DmaDirection::s2mm, 0};
constexpr DmaChannel in1{DmaDirection::s2mm, 1};
constexpr DmaChannel out0{DmaDirection::mm2s, 0};
constexpr DmaChannel out1{DmaDirection::mm2s, 1};

/// One buffer in and one out, for `one_core_design`.
constexpr std::string_view one_pass = "acquire 49 -1; acquire 50 -1; call k; release 48 1; release 51 1";

std::vector<std::uint32_t> code_for(std::string_view text, std::string_view board = "npu1") {
  return assemble(find_board(board)->geometry.generation, text).words;
}

compiled::CompiledDesign looping_core(std::string_view loop = "forever", std::string_view kernel = "") {
  return one_core_design("npu1", code_for(fmt::format("{}; {}; end; kernel k {}", loop, one_pass, kernel)));
}

/// The same array with another instruction stream.
compiled::CompiledDesign with_run(compiled::CompiledDesign design, const DesignBuilder& run) {
  design.sequences = {run.sequence()};
  return design;
}

DesignBuilder in_and_out(std::uint32_t bytes_in, std::uint32_t bytes_out, unsigned repeat = 0) {
  DesignBuilder run("npu1");
  run.host_transfer(0, out0, 0, 0, bytes_in, false, repeat);
  run.host_transfer(0, in0, 1, 1, bytes_out, true, repeat);
  run.wait(0, in0);
  return run;
}

sim::ChannelTotals totals_of(const sim::Play& play, Tile tile, DmaChannel channel) {
  for (const sim::ChannelTotals& totals : play.channels) {
    if (totals.tile == tile && totals.channel == channel) return totals;
  }
  return {};
}

std::vector<Doubt::Kind> doubts_of(const sim::Play& play) {
  std::vector<Doubt::Kind> kinds;
  kinds.reserve(play.doubts.size());
  for (const Doubt& doubt : play.doubts) kinds.push_back(doubt.kind);
  return kinds;
}

/// The host's words go to the memory tile and straight back, in buffers of 64 bytes.
DesignBuilder loopback() {
  DesignBuilder design("npu1");
  design.ring(staging_tile, in0, 0, 2, 0, 64, 0);
  design.ring(staging_tile, out0, 2, 2, 0, 64, 0);
  design.route(host_tile, 0, staging_tile, 0);
  design.route(staging_tile, 0, host_tile, 0);
  return design;
}

/// Both host channels send packets of 16 words to the memory tile's channel 0, which hands them back.
compiled::CompiledDesign merged_packets(bool drops_header, std::uint32_t bytes_back) {
  DesignBuilder design("npu1");
  design.ring(staging_tile, in0, 0, 2, 0, drops_header ? 64 : 68, 0);
  design.ring(staging_tile, out0, 2, 2, 0, drops_header ? 64 : 68, 0);
  design.route(staging_tile, 0, host_tile, 0);
  DesignBuilder run("npu1");
  for (const DmaChannel sender : {out0, out1}) {
    design.route(host_tile, sender.number, staging_tile, 0, sender.number);
    design.connect_packets(staging_tile, slave_port(PortKind::south, sender.number), master_port(PortKind::dma, 0),
                           sender.number + 1U);
    const PacketLabel label{.id = static_cast<std::uint8_t>(sender.number + 1)};
    run.set_descriptor(host_tile, sender.number, {.words = 16, .packet = label});
    run.start(host_tile, sender, sender.number, 2);
  }
  const std::uint32_t drop = SwitchRegisters::drop_header.mask();
  design.write(staging_tile, switch_of(Generation::aie_ml, TileKind::memory).configuration(PortRole::master, 0),
               {drops_header ? drop : 0}, drop);
  run.host_transfer(0, in0, 2, 1, bytes_back, true);
  run.wait(0, in0);
  return design_of(design, run);
}

}  // namespace

TEST_CASE("a compiled design is played twice, and every channel's bytes are counted") {
  for (const std::string_view board : {"npu1", "npu2"}) {
    CAPTURE(board);
    const sim::Play play =
        sim::play(one_core_design(board, code_for(fmt::format("forever; {}; end; kernel k", one_pass), board)));
    CHECK(play.outcome == sim::Outcome::finished);
    CHECK(play.runs_finished == 2);
    CHECK(play.doubts.empty());
    CHECK(play.races.empty());
    CHECK(totals_of(play, host_tile, out0).bytes == 2048);
    CHECK(totals_of(play, host_tile, in0).tokens == 2);
    CHECK(totals_of(play, lower_core, in0).buffers == 8);
    CHECK(totals_of(play, lower_core, out0).bytes == 1024);
    REQUIRE(play.cores.size() == 1);
    CHECK(play.cores[0].calls == 8);
    CHECK(play.cores[0].awaits == sim::AwaitedLock{lower_core, {.lock = 1, .value = -1}});
  }
}

TEST_CASE("a wait for more than the input makes is stuck, with what is missing") {
  const sim::Play play = sim::play(with_run(looping_core(), in_and_out(1024, 1024)));
  CHECK(play.outcome == sim::Outcome::stuck);
  CHECK(play.runs_finished == 0);
  CHECK(play.stopped_at == 6);
  CHECK(play.awaited_tile == host_tile);
  CHECK(totals_of(play, host_tile, in0).bytes == 512);
  CHECK(totals_of(play, host_tile, in0).bytes_left == 512);
  CHECK(totals_of(play, lower_core, in0).bytes_left == std::nullopt);
  // The design's column 0 is the array's column 1, where the core stalls on a lock of its own memory.
  const DeviceStep step(*play.simulator);
  const std::uint32_t status = play.simulator->read(tile_at(1, 2), core_registers_of(Generation::aie_ml).status);
  CHECK(CoreRegisters::lock_stall.get(status) == 1U << static_cast<unsigned>(Side::east));
  CHECK(play.simulator->jobs()->has_one_running());
}

TEST_CASE("a core without an outer loop hangs only the second run") {
  const sim::Play play = sim::play(looping_core("repeat 4"));
  CHECK(play.outcome == sim::Outcome::stuck);
  CHECK(play.runs_finished == 1);
  CHECK(play.cores.at(0).activity == sim::CoreActivity::done);
  CHECK(sim::play(looping_core("repeat 4"), {.runs = 1}).outcome == sim::Outcome::finished);
}

TEST_CASE("a wait needs a task with a token") {
  DesignBuilder run = in_and_out(1024, 512);
  run.wait(0, out0);
  const sim::Play play = sim::play(with_run(looping_core(), run));
  CHECK(play.outcome == sim::Outcome::stuck);
  CHECK(play.stopped_at == 7);
}

TEST_CASE("what cannot be followed never makes a hang") {
  const sim::Play branch = sim::play(looping_core("forever; branch_on_data"));
  CHECK(branch.outcome == sim::Outcome::unknown);
  CHECK(doubts_of(branch) == std::vector{Doubt::Kind::core_program});
  CHECK(branch.doubts.at(0).tile == lower_core);

  const sim::Play cascade = sim::play(looping_core("forever", "cascade"));
  CHECK(cascade.outcome == sim::Outcome::unknown);
  CHECK(doubts_of(cascade) == std::vector{Doubt::Kind::cascade});

  DesignBuilder polls = in_and_out(1024, 512);
  polls.add(compiled::RegisterPoll{.tile = lower_core});
  CHECK(doubts_of(sim::play(with_run(looping_core(), polls))) == std::vector{Doubt::Kind::poll});

  const compiled::CompiledDesign headerless = with_run(merged_packets(true, 384), in_and_out(1024, 64));
  CHECK(doubts_of(sim::play(headerless)) == std::vector{Doubt::Kind::headers_in_data});
}

TEST_CASE("a wait that a few words in the switches would end is not called stuck") {
  const auto play = [](std::uint32_t bytes) {
    DesignBuilder run("npu1");
    run.host_transfer(0, out0, 0, 0, bytes, true);
    run.wait(0, out0);
    return sim::play(design_of(loopback(), run), {.runs = 1});
  };
  // The memory tile takes 128 bytes, and nothing drains it.
  CHECK(play(128).outcome == sim::Outcome::finished);
  CHECK(doubts_of(play(136)) == std::vector{Doubt::Kind::room_in_stream});
  CHECK(play(4096).outcome == sim::Outcome::stuck);
}

TEST_CASE("a core reads the count that the instruction stream writes") {
  const auto play = [](std::uint32_t count) {
    compiled::CompiledDesign design = one_core_design(
        "npu1", code_for(fmt::format("forever; acquire 52 -1; repeat @8192; {}; end; end; kernel k", one_pass)));
    DesignBuilder run("npu1");
    run.write(lower_core, Offset{8192}, {count});
    run.set_lock(lower_core, 4, 1);
    const DesignBuilder transfers = in_and_out(1024, 512);
    for (const compiled::Instruction& each : transfers.sequence().instructions) run.add(each.operation);
    return sim::play(with_run(std::move(design), run)).outcome;
  };
  CHECK(play(4) == sim::Outcome::finished);
  CHECK(play(3) == sim::Outcome::stuck);
}

TEST_CASE("a task too many is dropped only if the array cannot catch up") {
  const auto play = [](bool drains_first) {
    DesignBuilder run("npu1");
    if (drains_first) run.host_transfer(0, in0, 15, 1, 10 * 1024, true);
    for (unsigned task = 0; task < 10; ++task) run.host_transfer(0, out0, task, 0, 1024);
    if (!drains_first) run.host_transfer(0, in0, 15, 1, 10 * 1024, true);
    run.wait(0, in0);
    return sim::play(design_of(loopback(), run));
  };
  const sim::Play racing = play(true);
  CHECK(racing.outcome == sim::Outcome::finished);
  // One task runs and four wait. The sixth has the instructions 18 to 20.
  CHECK(racing.races == std::vector<Race>{{Race::Kind::queue_overflow, host_tile, 5, out0, 20, false}});
  const sim::Play dropped = play(false);
  CHECK(dropped.outcome == sim::Outcome::stuck);
  CHECK(dropped.races == std::vector<Race>{{Race::Kind::queue_overflow, host_tile, 5, out0, 17, true}});
  CHECK(totals_of(dropped, host_tile, in0).bytes == 5 * 1024);
}

TEST_CASE("a descriptor that is rewritten while it is queued is a race") {
  DesignBuilder run("npu1");
  run.host_transfer(0, in0, 15, 1, 1024 + 512 + 256, true);
  run.host_transfer(0, out0, 0, 0, 1024);
  run.host_transfer(0, out0, 0, 0, 512);  // The first task has loaded its descriptor.
  run.host_transfer(0, out0, 0, 0, 256);  // The second has not.
  run.wait(0, in0);
  const sim::Play play = sim::play(design_of(loopback(), run));
  CHECK(play.outcome == sim::Outcome::finished);
  CHECK(play.races == std::vector<Race>{{Race::Kind::descriptor_rewritten, host_tile, 0, out0, 9, false}});
}

TEST_CASE("packets of two senders share a receiver, with or without their headers") {
  CHECK(sim::play(merged_packets(true, 6 * 64)).outcome == sim::Outcome::finished);
  CHECK(sim::play(merged_packets(true, 6 * 68)).outcome == sim::Outcome::stuck);
  const sim::Play kept = sim::play(merged_packets(false, 6 * 68));
  CHECK(kept.outcome == sim::Outcome::finished);
  CHECK(totals_of(kept, host_tile, out1).bytes == 2 * 3 * 64);
  CHECK(totals_of(kept, staging_tile, in0).bytes == 2 * 6 * 68);
}

TEST_CASE("channels that share a lock take turns, though one receiver is far slower") {
  DesignBuilder design("npu1");
  constexpr std::uint8_t empty = memory_tile_own_lock;
  constexpr std::uint8_t full = empty + 1;
  design.set_lock(staging_tile, 0, 4);
  const auto ring = [&](DmaChannel channel, std::uint8_t id, std::uint32_t words, LockStep acquire, LockStep release) {
    design.set_descriptor(staging_tile, id, {.words = words, .acquire = acquire, .release = release, .next = id});
    design.start(staging_tile, channel, id);
  };
  ring(in0, 0, 128, {empty, -2}, {full, 2});
  ring(out0, 1, 64, {full, -1}, {empty, 1});
  ring(out1, 24, 64, {full, -1}, {empty, 1});
  design.route(host_tile, 0, staging_tile, 0);
  DesignBuilder run("npu1");
  run.host_transfer(0, out0, 0, 0, 16 * 512);
  for (const DmaChannel channel : {in0, in1}) {
    const Tile core = channel == in0 ? lower_core : upper_core;
    design.ring(core, in0, 0, 1, 0x400, 256, 0);
    design.ring(core, out0, 2, 1, 0x800, 256, 2);
    design.route(staging_tile, channel.number, core, 0, channel.number);
    design.route(core, 0, host_tile, channel.number, channel.number);
    design.set_program(core, code_for(fmt::format("forever; {}; repeat {}; call k; end; end; kernel k", one_pass,
                                                  1 + 50 * channel.number)));
    run.host_transfer(0, channel, 1U + channel.number, 1, 16 * 256, true);
  }
  run.wait(0, in0);
  run.wait(0, in1);
  const sim::Play play = sim::play(design_of(design, run));
  CHECK(play.outcome == sim::Outcome::finished);
  CHECK(totals_of(play, staging_tile, out0).buffers == 32);
  CHECK(play.races == std::vector<Race>{{.kind = Race::Kind::shared_lock, .tile = staging_tile, .number = 1}});
}

TEST_CASE("a memory tile's channel uses its neighbour's locks") {
  const auto play = [](std::uint8_t first_lock) {
    DesignBuilder design("npu1");
    design.ring(staging_tile, in0, 0, 1, 0, 1024, 0);
    design.route(host_tile, 0, staging_tile, 0);
    const LockStep acquire{static_cast<std::uint8_t>(first_lock + 1), -1};
    design.set_descriptor(tile_at(1, 1), 0,
                          {.words = 256, .acquire = acquire, .release = LockStep{first_lock, 1}, .next = 0});
    design.start(tile_at(1, 1), out0, 0);
    design.route(tile_at(1, 1), 0, tile_at(1, 0), 0);
    DesignBuilder run("npu1");
    run.host_transfer(0, out0, 0, 0, 4096);
    run.host_transfer(1, in0, 0, 1, 4096, true);
    run.wait(1, in0);
    return sim::play(design_of(design, run, 2)).outcome;
  };
  CHECK(play(0) == sim::Outcome::finished);
  CHECK(play(64) == sim::Outcome::stuck);
  CHECK(play(128) == sim::Outcome::stuck);
}

TEST_CASE("each load starts a new configuration") {
  compiled::CompiledDesign design = looping_core("repeat 4");
  design.configurations.push_back(loopback().configuration());
  DesignBuilder run("npu1");
  for (const std::size_t configuration : {0U, 1U}) {
    run.add(compiled::ConfigurationLoad{.configuration = configuration});
    const DesignBuilder transfers = in_and_out(1024, configuration == 0 ? 512 : 1024);
    for (const compiled::Instruction& each : transfers.sequence().instructions) run.add(each.operation);
  }
  const sim::Play play = sim::play(with_run(design, run));
  CHECK(play.outcome == sim::Outcome::finished);
  CHECK(play.cores.empty());
  CHECK(totals_of(play, host_tile, in0).bytes == 1024);
}

TEST_CASE("a terabyte costs no more than a few buffers") {
  const sim::Play play = sim::play(with_run(looping_core(), in_and_out(1U << 31, 1U << 30, 255)));
  CHECK(play.outcome == sim::Outcome::finished);
  CHECK(totals_of(play, host_tile, out0).bytes == std::uint64_t{1} << 40);
  CHECK(play.cores.at(0).calls == std::uint64_t{1} << 32);
  CHECK(play.work < 200'000);
}

TEST_CASE("the loop around a loop is skipped too, though the inner one never ends at the same buffer") {
  const auto with_results = [](unsigned count, bool skips) {
    const char* program =
        "forever; acquire 50 -1; repeat 97; acquire 49 -1; call k; release 48 1; end; release 51 1; end; kernel k";
    return sim::play(with_run(one_core_design("npu1", code_for(program)), in_and_out(256 * 97 * count, 128 * count)),
                     {.runs = 1, .most_work = skips ? 5'000U : 100'000U, .skips_periods = skips});
  };
  const sim::Play play = with_results(100'000, true);
  CHECK(play.outcome == sim::Outcome::finished);
  CHECK(play.cores.at(0).calls == 9'700'000);
  const sim::Play skipped = with_results(30, true);
  const sim::Play whole = with_results(30, false);
  CHECK((skipped.channels == whole.channels && skipped.cores == whole.cores));
  CHECK(skipped.simulator->elapsed() == whole.simulator->elapsed());
}

TEST_CASE("a play ends when its work is spent, and nothing is then called stuck") {
  const sim::Play play =
      sim::play(with_run(looping_core(), in_and_out(1 << 20, 1 << 20)), {.most_work = 2'000, .skips_periods = false});
  CHECK(play.outcome == sim::Outcome::unknown);
  CHECK(doubts_of(play) == std::vector{Doubt::Kind::too_long});
  CHECK(play.work < 2'100);
}

TEST_CASE("a core that runs freely does not hide a hang") {
  compiled::CompiledDesign design = one_core_design("npu1", code_for("forever; call k; end; kernel k"));
  const sim::Play play = sim::play(design);
  CHECK(play.outcome == sim::Outcome::stuck);
  CHECK(play.cores.at(0).activity == sim::CoreActivity::running);
}

TEST_CASE("skipping periods changes nothing") {
  std::mt19937 random(17);
  const auto pick = [&](unsigned most) { return 1 + static_cast<unsigned>(random() % most); };
  unsigned skipping = 0;
  for (unsigned trial = 0; trial < 12; ++trial) {
    // `inner` buffers in make one out, and the host's lengths fit that or just miss it.
    const unsigned inner = trial % 3 == 0 ? 100 + pick(100) : pick(5);
    const unsigned buffers = 1 + pick(400) / inner;
    const std::string program = fmt::format(
        "repeat {}; acquire 50 -1; repeat {}; acquire 49 -1; call k; release 48 1; end; release 51 1; end; kernel k",
        buffers * pick(12), inner);
    const compiled::CompiledDesign design =
        with_run(one_core_design("npu1", code_for(program)),
                 in_and_out(256 * inner * buffers - (trial % 4 == 1 ? 4 : 0), 128 * buffers, pick(3) - 1));
    CAPTURE(trial);
    const sim::Play skipped = sim::play(design);
    const sim::Play whole = sim::play(design, {.skips_periods = false});
    CHECK(skipped.outcome == whole.outcome);
    CHECK(skipped.channels == whole.channels);
    CHECK(skipped.cores == whole.cores);
    CHECK(skipped.simulator->elapsed() == whole.simulator->elapsed());
    skipping += skipped.skipped > Cycles{0} ? 1U : 0U;
  }
  CHECK(skipping >= 6);
}

}  // namespace aieutil::testing
