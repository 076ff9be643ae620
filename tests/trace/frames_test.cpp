#include <random>

#include "analysis/trace/summary/stream_summary.hpp"
#include "support/recorded_runs.hpp"
#include "traces.hpp"

namespace aieutil::testing {
namespace {

using trace::SlotRecord;

trace::RecordedRun only_run(const TraceWords& payload) {
  const auto runs = trace::read_runs(recording_of(in_packets(core_header, payload))).at(traced_core);
  REQUIRE(runs.size() == 1);
  return runs.front();
}

SlotRecord high(std::uint8_t mask, std::uint64_t begin, std::uint64_t end) {
  return {.mask = mask, .begin = Cycles{begin}, .end = Cycles{end}};
}

/// The figures of a run, counted cycle by cycle from its masks. `masks[0]` is the Start frame's cycle.
std::string count_by_hand(const std::vector<unsigned>& masks, std::size_t begin, std::size_t end) {
  std::vector<std::string> events;
  for (unsigned slot = 0; slot < 8; ++slot) {
    std::uint64_t intervals = 0, cycles = 0, first = 0, last = 0;
    for (std::size_t cycle = begin; cycle < std::min(end, masks.size()); ++cycle) {
      if ((masks[cycle] >> slot & 1) == 0) continue;
      if (cycles++ == 0) first = cycle;
      if (last != cycle) ++intervals;
      last = cycle + 1;
    }
    if (cycles != 0) events.push_back(fmt::format("slot{} {}x {} [{},{})", slot, intervals, cycles, first, last));
  }
  return join(events, "; ");
}

}  // namespace

TEST_CASE("each event frame gives its slots and its idle time") {
  const trace::RecordedRun run =
      only_run({0xF0000001, 0x00000002, 0x5A8C64FE, 0xA4AE39FE, 0xC883FEFE, 0xD00D00FE, 0xD7FC1000, 0xDC000007});
  CHECK(run.start.timer == Cycles{0x100000002});
  CHECK(run.records == std::vector{high(0x20, 11, 12), high(0x08, 112, 113), high(0x02, 44714, 44715),
                                   high(0x88, 44718, 44719), high(0x03, 44975, 44976), high(0xFF, 49072, 49073)});
  CHECK(run.last_cycle == Cycles{49079});
  CHECK(run.stopped);
}

TEST_CASE("a repeat holds a level, or makes pulses, across fillers and packets") {
  const TraceWords payload{0xF0000000, 9, 0x70DBFFFE, 0xFEFEFEFE, 0xE1FEFEFE, 0xFEFEFEFE, 0xC032FEFE, 0xE2FEFEFE};
  CHECK(only_run(payload).records ==
        std::vector{high(0x80, 1, 1026), high(3, 1028, 1029), high(3, 1031, 1032), high(3, 1034, 1035)});
}

TEST_CASE("a sync frame is 262,144 cycles [case 1]") {
  CHECK(only_run({0xF0000000, 9, 0x09FFFEFE, 0xA4AE39FE}).records ==
        std::vector{high(1, 10, 11), high(2, 306756, 306757)});
  const trace::TraceReport report =
      report_of(core_packets(FrameWriter().start(5).event(1, 0).event(2, 599'999).stop()));
  CHECK(figures_in(report.streams.at(0)) == "slot0 1x 1 [1,2); slot1 1x 1 [600001,600002)");
  CHECK(report.complete);
}

TEST_CASE("a repeat after a sync is more syncs, and the report says that this is unconfirmed") {
  const trace::TraceReport report = report_of(in_packets(core_header, {0xF0000000, 9, 0x10FFE210, 0xDC000000}));
  CHECK(figures_in(report.streams.at(0)) == "slot1 2x 2 [1,786435)");
  CHECK(join(report.notes, "") == Containing{"unconfirmed"});
}

TEST_CASE("a Start frame may straddle two packets") {
  const TraceWords payload = joined({TraceWords(6, 0xFEFEFEFE), {0xF0000000, 77, 0x13FEFEFE, 0xDC000000}});
  CHECK(only_run(payload).start.timer == Cycles{77});
  CHECK(only_run(payload).records == std::vector{high(2, 4, 5)});
}

TEST_CASE("the summary equals a count of every cycle, for any range") {
  std::mt19937 random(5);
  const auto below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
  for (int round = 0; round < 40; ++round) {
    FrameWriter frames;
    frames.start(1000);
    std::vector<unsigned> masks{0};
    for (int burst = 0; burst < 700; ++burst) {
      const unsigned mask = below(2) == 0 ? 1U << below(8) : 1 + below(255);
      const unsigned idle = below(2) == 0 ? 0 : below(below(50) == 0 ? 1500 : 20);
      const unsigned count = idle < 20 && below(3) == 0 ? 1 + below(24) : 1;
      frames.event(mask, idle, count);
      for (unsigned done = 0; done < count; ++done) {
        masks.resize(masks.size() + idle);
        masks.push_back(mask);
      }
    }
    const TraceWords words = joined({round % 4 < 2 ? cache_waking_runs() : TraceWords{}, core_packets(frames.stop())});
    CHECK(figures_in(report_of(words).streams.at(0)) == count_by_hand(masks, 1, masks.size()));

    const unsigned begin = 1 + below(9000);
    const unsigned end = begin + 1 + below(round % 2 == 0 ? 9000 : 20);
    const trace::TraceReport part =
        report_of(words, {.cycles = CycleRange{.begin = Cycles{begin}, .end = Cycles{end}}});
    CHECK(figures_in(part.streams.at(0)) == count_by_hand(masks, begin, end));
    CHECK(part.streams.at(0).cycles == Cycles{std::min<std::size_t>(end, masks.size()) - begin});
  }
}

TEST_CASE("the longest repeats, and long chains of them, overflow no sum") {
  constexpr std::uint64_t held = 2000 * 1023;
  constexpr std::uint64_t period = 1 << 18;
  FrameWriter frames;
  const TraceWords run = core_packets(frames.start(0).event(0xFF, 0, held).event(1, period - 1, held).stop());
  for (const TraceWords& words : {run, joined({cache_waking_runs(), run})}) {
    const trace::StreamReport stream = report_of(words).streams.at(0);
    CHECK(figures_in(stream) ==
          Containing{fmt::format("slot0 {}x {} [1,{})", held + 1, 2 * held, held + held * period + 1)});
    CHECK(figures_in(stream) == Containing{fmt::format("slot7 1x {} [1,{})", held, held + 1)});
  }
}

TEST_CASE("a trace that never repeats itself fills the word cache, and is still counted exactly") {
  std::mt19937 random(3);
  FrameWriter frames;
  frames.start(0);
  std::vector<unsigned> masks{0};
  for (int frame = 0; frame < 30'000; ++frame) {
    const auto mask = static_cast<unsigned>(1 + random() % 255);
    const auto idle = static_cast<unsigned>(random() % 3);
    frames.event(mask, idle);
    masks.resize(masks.size() + idle);
    masks.push_back(mask);
  }
  CHECK(figures_in(report_of(core_packets(frames.stop())).streams.at(0)) == count_by_hand(masks, 1, masks.size()));
}

TEST_CASE("words from the cache give the regions, waits and calls of frames that are decoded one by one") {
  std::mt19937 random(7);
  const auto below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
  for (int round = 0; round < 30; ++round) {
    FrameWriter frames;
    frames.start(1'000'000);
    for (int frame = 0; frame < 400; ++frame) {
      const unsigned rare_slots = below(6) == 0 ? 1U << below(4) : 0;
      frames.event(rare_slots | below(16) << 4, below(3) != 0 ? 0 : below(20), below(3) == 0 ? 1 + below(40) : 1);
      if (below(300) == 0) frames.stop(below(9)).start(below(1000));
      if (below(300) == 0) frames.start(std::uint64_t{static_cast<unsigned>(frame)} << 32, true);
    }
    TraceWords words = core_packets(frames.stop());
    if (round % 3 == 0) words.at(words.size() / 16 * 8 + 3) = 0xF7000000;
    ReportOptions options{.slot_names = {"INSTR_CALL", "INSTR_RETURN", "INSTR_EVENT_0", "INSTR_EVENT_1", "LOCK_STALL",
                                         "PORT_RUNNING_0", "STREAM_STALL",
                                         round % 2 == 0 ? "MEMORY_STALL" : "INSTR_VECTOR"}};
    if (round % 4 < 2) options.cycles = CycleRange{.begin = Cycles{below(1000)}, .end = Cycles{1000 + below(4000)}};
    const auto json_of = [&](const TraceWords& all) {
      trace::TraceReport report = report_of(all, options);
      report.streams.at(0).health.first_packet = {};
      return dump_json(report_json(trace::TraceReport{.streams = {report.streams.at(0)}}));
    };
    CHECK(json_of(joined({cache_waking_runs(), words})) == json_of(words));
  }
}

TEST_CASE("Event-PC gives samples and the hottest PCs") {
  const trace::TraceReport report =
      report_of(in_packets(core_header, {0xF1000000, 9, 0xC6000330, 0xDBFFE2FE, 0xC6200150, 0xE7FEFEFE, 0xDC000010}));
  const trace::StreamReport& stream = report.streams.at(0);
  CHECK(stream.mode == TraceMode::event_pc);
  CHECK(stream.events.at(0).samples == 8);
  CHECK(stream.events.at(1).samples == 1034);
  CHECK(stream.events.at(1).last_pc == trace::ProgramCounter{0x150});
  CHECK(stream.hottest_pcs.at(0).pc.value == 0x330);
  CHECK(stream.hottest_pcs.at(0).samples == 1026);
  CHECK(report.complete);
}

TEST_CASE("a list of the hottest PCs says how many it leaves out") {
  TraceWords payload{0xF1000000, 9};
  for (std::uint32_t pc = 0; pc < 100; ++pc) payload.push_back(0xC6000000 + 2 * pc);
  CHECK(text_of(report_of(in_packets(core_header, payload))) == Containing{"The hottest 32 of 100 PCs"});
}

TEST_CASE("samples without a Start frame are not taken for timed events") {
  const trace::TraceReport report = report_of(in_packets(core_header, {0xC4200150, 0xC420015E, 0xC4200160}));
  CHECK(report.streams.at(0).mode == TraceMode::event_pc);
  CHECK(text_of(report) == Containing{"read as event_pc"});
}

TEST_CASE("execution frames are decoded whatever the set-up says, and other words are named [case 11]") {
  TraceRecording recording =
      recording_of(in_packets(core_header, {0xF2000330, 0x817081E0, 0x18150222, 0x40000010, 0xCAFE0000, 0x02222222}));
  recording.units = {{.unit = traced_core, .mode = TraceMode::event_time}};
  const trace::TraceReport report = trace::analyse(recording, {}, {});
  CHECK(text_of(report) == Containing{"Path: 0x170 0x1e0 E 0x150 loop(16) N"});
  CHECK(text_of(report) == Containing{"the Start frame says execution"});
  CHECK(report.streams.at(0).execution->start_pc == trace::ProgramCounter{0x330});
  CHECK(kinds_in(report) == "no_stop undecoded");
  CHECK(report.findings.at(1).message == Containing{"execution mode; the first is cafe0000 at byte offset 20"});
}

}  // namespace aieutil::testing
