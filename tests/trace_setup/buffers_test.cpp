// Reading, filling, reusing and giving back the buffers.
#include <deque>

#include "base/json.hpp"
#include "measure/trace/offloader.hpp"
#include "measure/trace/sinks.hpp"
#include "rig.hpp"

namespace aieutil::testing {
namespace {

const std::string first_tile_calls = "graph_based_aie_tile_metrics=demo:first:all_stalls_dma";

std::string bytes_of(const TraceRecording& recording) {
  std::string bytes;
  for (const TraceBuffer& buffer : recording.buffers) bytes += buffer.bytes->head(buffer.bytes->size());
  return bytes;
}

/// What `record` does with an `Offloader`.
struct Recorder {
  explicit Recorder(Rig& of) : rig(of), files(of.setup.streams.size()), offloader(of.setup, *of.device, outputs()) {}

  std::vector<Output*> outputs() {
    std::vector<Output*> pointers;
    pointers.reserve(files.size());
    for (StringOutput& file : files) pointers.push_back(&file);
    return pointers;
  }
  void run(Cycles between_polls) {
    while (rig.device->run(between_polls).state == sim::RunState::running) offloader.poll();
  }
  /// Decodes what has been written so far.
  const Rig::Runs& decode() {
    rig.recording = {.units = trace_setup::traced_units(rig.setup)};
    for (const StringOutput& file : files) {
      rig.recording.buffers.push_back({.bytes = memory_source("offloaded", file.text()), .binary = true});
    }
    return rig.runs = trace::read_runs(rig.recording);
  }

  Rig& rig;
  std::deque<StringOutput> files;
  trace_setup::Offloader offloader;
};

}  // namespace

TEST_CASE("a trace of one packet is flushed out, and a second reading gives the same [case 8]") {
  for (const Board& board : all_boards()) {
    INFO(board.name);
    const Chain chain(board, 1);
    Rig rig(chain.workload(true));
    REQUIRE(rig.configure({"graph_based_aie_tile_metrics=demo:first:INSTR_EVENT_0,INSTR_EVENT_1"}));
    rig.device->run();
    const Unit unit = rig.setup.units.at(0).traced.unit;
    CHECK(rig.read().at(unit).at(0).stopped);
    CHECK(rig.cycles_high(unit, "INSTR_EVENT_0") == 1);
    CHECK(rig.cycles_high(unit, "INSTR_EVENT_1") == 1);
    const std::string first = bytes_of(rig.recording);
    CHECK(first.size() == 32);

    rig.device->run_exactly(Cycles{1000});
    rig.read();
    CHECK(bytes_of(rig.recording) == first);
    CHECK(rig.recording.units.at(0).final_state == 1);
    CHECK(trace_setup::is_in_force(rig.setup, *rig.device));
  }
}

TEST_CASE("an overfull buffer ends the transfer, is reported with the overrun, and harms nothing [case 7] [case 16]") {
  for (const Board& board : all_boards()) {
    INFO(board.name);
    const Chain chain(board, 800);
    Rig rig(chain.workload(false));
    REQUIRE(rig.configure({first_tile_calls, "buffer_size=256"}));
    CHECK(rig.said == Containing{"a stream's buffer has at least 8 KiB"});
    BufferId guard;
    {
      const DeviceStep step(*rig.device);
      guard = rig.device->create_buffer(4096);
    }
    CHECK(rig.device->run().cycles == chain.workload(false).load()->run().cycles);

    CHECK_FALSE(rig.read().at(chain.first_memory).at(0).stopped);
    CHECK(rig.recording.buffers.at(0).full == true);
    CHECK(rig.recording.buffers.at(0).bytes->size() == 8192);
    CHECK(rig.unit(chain.first_memory).traced.final_state == 3);
    CHECK(rig.device->open_buffer(guard)->head(4096) == std::string(4096, '\0'));
  }
}

TEST_CASE("a second configure starts a new trace on the same channel, however the first one ended") {
  for (const Board& board : all_boards()) {
    for (const std::uint64_t cycles : {0U, 2'000U, 300'000U}) {
      for (const bool was_read : {false, true}) {
        INFO(board.name << " after " << cycles << " cycles, read " << was_read);
        const Chain chain(board, 800);
        Rig rig(chain.workload(was_read));
        REQUIRE(rig.configure({first_tile_calls, "buffer_size=8K"}));
        const trace_setup::Sink sink = rig.setup.streams.at(0).sink;
        rig.device->run_exactly(Cycles{cycles});
        if (was_read) rig.read();

        REQUIRE(rig.configure({first_tile_calls}));
        CHECK(rig.setup.streams.at(0).sink == sink);
        rig.device->run_exactly(Cycles{5000});
        REQUIRE(rig.read().at(chain.first_memory).size() == 1);
        CHECK(rig.runs.at(chain.first_memory)[0].start.timer == Cycles{cycles});
        CHECK(rig.runs.at(chain.first_memory)[0].last_cycle == Cycles{5000});
      }
    }
  }
}

TEST_CASE("retiring leaves the channel idle while its buffer still exists, however often it is done") {
  for (const Board& board : all_boards()) {
    INFO(board.name);
    Rig rig(Chain(board).workload(false));
    for (unsigned round = 0; round < 20; ++round) REQUIRE(rig.configure({first_tile_calls, "buffer_size=8K"}));
    const DeviceStep step(*rig.device);
    const trace_setup::Sink sink = rig.setup.streams.at(0).sink;
    CHECK(trace_setup::unfinished_tasks(*rig.device, board.geometry.generation, sink) == 1);
    trace_setup::retire(rig.setup, *rig.device);
    CHECK(trace_setup::unfinished_tasks(*rig.device, board.geometry.generation, sink) == 0);
  }
}

TEST_CASE("a set-up is no longer in force once something else has changed a unit") {
  const Chain chain("vek280");
  Rig rig(chain.workload(true));
  REQUIRE(rig.configure({first_tile_calls}));
  CHECK(trace_setup::is_in_force(rig.setup, *rig.device));
  const DeviceStep step(*rig.device);
  rig.device->write(chain.first_memory.tile, Offset{0x140E0}, 1);
  CHECK_FALSE(trace_setup::is_in_force(rig.setup, *rig.device));
}

TEST_CASE("buffer_size is shared in multiples of 4 KiB, within bounds") {
  Diagnostics diagnostics;
  CHECK(trace_setup::bytes_per_stream(8 << 20, 3, diagnostics) == 682 * 4096);
  CHECK(diagnostics.sorted().empty());
  CHECK(trace_setup::bytes_per_stream(UINT64_MAX, 1, diagnostics) == 0xFFFFE000);
  CHECK(trace_setup::bytes_per_stream(8192, 2, diagnostics) == 8192);
  CHECK(diagnostics.sorted().size() == 2);
}

TEST_CASE("a kept stream whose numbers do not fit is refused") {
  const auto reading = [](const trace_setup::TraceStream& stream) {
    const Json kept = to_json(stream);
    return error_from([&] { static_cast<void>(from_json<trace_setup::TraceStream>(JsonField(kept, "state"))); });
  };
  CHECK(reading({.descriptors = {0}, .bytes = 8192}).empty());
  CHECK(reading({.bytes = 8192}) == Containing{"one or two descriptors"});
  CHECK(reading({.descriptors = {0}, .bytes = 8192, .filled = 8224}) == Containing{"do not fit"});
}

TEST_CASE("offloading gives the buffer's own bytes, and what it has written decodes at any time") {
  const Chain chain("vek280", 200);
  Rig rig(chain.workload(true));
  REQUIRE(rig.configure({first_tile_calls}, {.recording = true}));
  CHECK(rig.setup.offload_interval == microseconds(100));
  Recorder recorder(rig);
  recorder.run(Cycles{10'000});
  CHECK_FALSE(recorder.decode().at(chain.first_memory).at(0).stopped);
  CHECK(rig.cycles_high(chain.first_memory, "INSTR_CALL") > 150);

  recorder.offloader.finish();
  recorder.decode();
  CHECK(rig.cycles_high(chain.first_memory, "INSTR_CALL") == 200);
  CHECK(bytes_of(rig.recording) == bytes_of(trace_setup::stop_and_read(rig.setup, *rig.device)));
  CHECK_FALSE(rig.setup.streams.at(0).full);
}

TEST_CASE("a reused buffer carries a trace many times its size, whole") {
  for (const Board& board : all_boards()) {
    INFO(board.name);
    const Chain chain(board, 1500);
    Rig rig(chain.workload(false));
    REQUIRE(rig.configure({first_tile_calls, "buffer_size=8K", "reuse_buffer=true"},
                          {.may_route = true, .recording = true}));
    Recorder recorder(rig);
    recorder.run(Cycles{20'000});
    recorder.offloader.finish();

    CHECK(recorder.files.at(0).text().size() > 3 * 8192);
    CHECK(recorder.decode().at(chain.first_memory).at(0).stopped);
    CHECK(rig.cycles_high(chain.first_memory, "INSTR_CALL") == 1500);
    CHECK(rig.cycles_high(chain.first_core, "INSTR_CALL") == 1500);
    CHECK_FALSE(rig.setup.streams.at(0).full);
    CHECK(error_from([&] { rig.read(); }) == Containing{"belongs to 'record'"});
    rig.take_off();
  }
}

TEST_CASE("a host that falls behind a reused buffer causes overruns, never stale packets") {
  const Chain chain("npu1", 1500);
  Rig rig(chain.workload(true));
  REQUIRE(rig.configure({first_tile_calls, "buffer_size=8K", "reuse_buffer=true"}, {.recording = true}));
  Recorder recorder(rig);
  recorder.run(Cycles{300'000});
  recorder.offloader.finish();
  REQUIRE(recorder.decode().at(chain.first_memory).size() == 1);
  const trace::RecordedRun& run = rig.runs.at(chain.first_memory)[0];
  CHECK(run.gaps.size() >= 2);
  CHECK(run.last_cycle <= rig.device->elapsed());
  CHECK(rig.cycles_high(chain.first_memory, "INSTR_CALL") < 1500);
}

TEST_CASE("reuse_buffer says why it is off") {
  Rig rig(Chain("vek280").workload(true));
  REQUIRE(rig.configure({first_tile_calls, "reuse_buffer=true"}));
  CHECK(rig.said == Containing{"reuse_buffer is off: only 'record' empties buffers"});
  CHECK_FALSE(rig.setup.streams.at(0).is_reused());
}

TEST_CASE("a full buffer is reported as full after offloading too") {
  Rig rig(Chain("npu2", 800).workload(true));
  REQUIRE(rig.configure({first_tile_calls, "buffer_size=8K"}, {.recording = true}));
  Recorder recorder(rig);
  recorder.run(Cycles{20'000});
  recorder.offloader.finish();
  CHECK(recorder.files.at(0).text().size() == 8192);
  CHECK(rig.setup.streams.at(0).full);
}

}  // namespace aieutil::testing
