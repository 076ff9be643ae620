// Trace through the PL. The simulator's vck190 has movers of version 1, and its vek280 of version 2.
#include <deque>

#include "driver/driver.hpp"
#include "measure/trace/offloader.hpp"
#include "rig.hpp"

namespace aieutil::testing {
namespace {

constexpr const char* every_call = "tile_based_aie_tile_metrics=all:functions";

WorkloadBuilder through_logic(const Chain& chain) { return chain.workload(true).set("trace_port", "plio"); }

/// Offloads a whole run, and decodes it. Gives the buffers that were lapped, and those that were full or lapped.
std::pair<unsigned, unsigned> offload_run(Rig& rig, Cycles between_polls) {
  std::deque<StringOutput> files(rig.setup.buffer_count());
  std::vector<Output*> outputs;
  outputs.reserve(files.size());
  for (StringOutput& file : files) outputs.push_back(&file);
  trace_setup::Offloader offloader(rig.setup, *rig.device, outputs);
  while (rig.device->run(between_polls).state == sim::RunState::running) offloader.poll();
  offloader.finish();
  rig.recording = {.units = trace_setup::traced_units(rig.setup)};
  std::pair<unsigned, unsigned> counts;
  for (std::size_t at = 0; at < files.size(); ++at) {
    rig.recording.buffers.push_back({.bytes = memory_source("offloaded", files[at].text()), .binary = true});
    counts.first += offloader.was_lapped(at) ? 1U : 0U;
    counts.second += offloader.is_full(at) ? 1U : 0U;
  }
  rig.runs = trace::read_runs(rig.recording);
  return counts;
}

}  // namespace

TEST_CASE("a trace shorter than a mover's burst is flushed out, and a second reading gives the same") {
  for (const char* board : {"vck190", "vek280"}) {
    const Chain chain(board, 3);
    Rig rig(through_logic(chain));
    REQUIRE_MESSAGE(rig.configure({every_call}, {.may_route = false}), rig.said);
    CHECK(rig.setup.streams.empty());
    CHECK(rig.unit(chain.first_core).to_mover);
    rig.device->run();
    for (int reading = 0; reading < 2; ++reading) {
      CHECK(rig.read().at(chain.first_memory).at(0).stopped);
      CHECK(rig.cycles_high(chain.first_memory, "INSTR_CALL") == 3);
      CHECK(rig.cycles_high(chain.second_memory, "INSTR_CALL") == 3);
    }
  }
}

TEST_CASE("a mover's full buffer is reported, and what found it full does not turn up in the next trace") {
  const Chain chain("vek280", 800);
  Rig rig(through_logic(chain));
  REQUIRE(rig.configure({every_call, "buffer_size=8K"}));
  rig.device->run(Cycles{350'000});
  rig.read();
  CHECK(std::ranges::count(rig.recording.buffers, true, &TraceBuffer::full) == 2);
  REQUIRE(rig.configure({every_call, "buffer_size=1M"}));
  rig.device->run();
  REQUIRE(rig.read().at(chain.first_memory).size() == 1);
  CHECK(rig.runs.at(chain.first_memory)[0].stopped);
  CHECK(std::ranges::count(rig.recording.buffers, true, &TraceBuffer::full) == 0);
}

TEST_CASE("offloading a mover that is not circular gives all of the trace, or says that its buffer was full") {
  for (const std::uint64_t iterations : {3U, 900U}) {
    const Chain chain("vek280", iterations);
    Rig rig(through_logic(chain));
    REQUIRE(rig.configure({every_call, "buffer_size=8K"}, {.recording = true}));
    CHECK(offload_run(rig, Cycles{20'000}) == std::pair{0U, iterations == 3 ? 0U : 2U});
    CHECK(rig.runs.at(chain.first_memory).at(0).stopped == (iterations == 3));
  }
}

TEST_CASE("a circular mover carries a trace that is longer than its buffer, whole") {
  for (const char* board : {"vck190", "vek280"}) {
    const Chain chain(board, 900);
    Rig rig(through_logic(chain));
    REQUIRE(rig.configure({every_call, "buffer_size=8K", "reuse_buffer=true"}, {.recording = true}));
    CHECK(offload_run(rig, Cycles{20'000}) == std::pair{0U, 0U});
    CHECK(std::ranges::max(rig.setup.movers, {}, &trace_setup::MoverStream::written).written > 8192);
    CHECK(rig.runs.at(chain.first_memory).at(0).stopped);
    CHECK(rig.cycles_high(chain.first_memory, "INSTR_CALL") == 900);
    CHECK(rig.cycles_high(chain.first_core, "INSTR_CALL") == 900);
  }
}

TEST_CASE("a mover that laps the host ends the trace there, and no overwritten packet is kept") {
  const Chain chain("vek280", 900);
  Rig rig(through_logic(chain));
  REQUIRE(rig.configure({every_call, "buffer_size=8K", "reuse_buffer=true"}, {.recording = true}));
  CHECK(offload_run(rig, Cycles{400'000}) == std::pair{2U, 2U});
  CHECK(rig.runs.empty());
}

TEST_CASE("a unit that was set up at compile time is read from the movers too") {
  const Chain chain("vek280");
  Rig rig(through_logic(chain));
  {
    const DeviceStep step(*rig.device);
    Driver driver(*rig.device, rig.design.geometry);
    const EventTable& events = events_of(rig.design.geometry.generation, Module::interface);
    driver.set_trace_control(chain.input, events.find("TRUE")->id, event_none, TraceMode::event_time);
  }
  REQUIRE(rig.configure({every_call}));
  CHECK(rig.unit(chain.input).left_alone);
  CHECK(rig.unit(chain.input).to_mover);
}

}  // namespace aieutil::testing
