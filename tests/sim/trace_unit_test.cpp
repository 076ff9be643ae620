#include "sim/trace_unit/trace_unit.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>

#include "base/text.hpp"
#include "sim/probe.hpp"
#include "support/files.hpp"

namespace aieutil::testing {
namespace {

using Words = std::vector<std::uint32_t>;
constexpr std::uint32_t fillers = 0xFEFEFEFE;

Words words_in(const std::string& folder) {
  Words words;
  if (std::filesystem::exists(folder + "/trace.bin")) {
    const std::string bytes = read_file(folder + "/trace.bin");
    words.resize(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), 4 * words.size());
    return words;
  }
  const std::string text = read_file(folder + "/trace.txt");
  for (const std::string_view line : split(trim(text), '\n')) {
    words.push_back(static_cast<std::uint32_t>(std::stoul(std::string(line), nullptr, 16)));
  }
  return words;
}

/// By header, from each unit's last Start frame on.
std::map<std::uint32_t, Words> packets_by_unit(const Words& words) {
  std::map<std::uint32_t, Words> units;
  for (std::span rest(words); rest.size() >= trace_packet_words; rest = rest.subspan(trace_packet_words)) {
    if (rest[0] == 0) continue;
    Words& packets = units[rest[0]];
    if (rest[1] >> 24 == 0xF0) packets.clear();
    packets.insert(packets.end(), rest.begin(), rest.begin() + trace_packet_words);
  }
  return units;
}

/// In the order in which frames are read.
void append_frame_bytes(std::string& bytes, std::span<const std::uint32_t> payload) {
  for (const std::uint32_t word : payload) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes.push_back(static_cast<char>(word >> shift));
  }
}

std::string replay_cycle_by_cycle(const trace::RecordedRun& run) {
  sim::TraceUnit unit;
  std::string bytes;
  std::uint64_t cycle = 1;
  const auto feed_until = [&](std::uint64_t end, std::uint8_t slots) {
    for (; cycle < end; ++cycle) {
      unit.record({.slots = slots}, 1);
      while (unit.has_packet()) append_frame_bytes(bytes, unit.take_packet());
    }
  };
  unit.start(TraceMode::event_time, *run.start.timer, 0);
  for (const trace::SlotRecord& record : run.records) {
    feed_until(record.begin.value, 0);
    feed_until(record.end.value, record.mask);
  }
  feed_until(run.last_cycle.value + 1, 0);
  unit.stop({}, 0);
  while (unit.has_packet()) append_frame_bytes(bytes, unit.take_packet());
  return bytes;
}

/// A kernel with no edges: an iteration is a cycle before the call, the work, and the return.
Probe lone_kernel(std::uint64_t iterations, std::uint64_t cycles, bool routed = true) {
  return Probe(
      WorkloadBuilder("npu2", iterations).kernel("k", tile_at(0, 2), cycles).set("event_trace", routed).load());
}
constexpr Unit lone_core = core_at(0, 2);

}  // namespace

TEST_CASE("fed the events of a capture from silicon, a trace unit sends the same bytes") {
  const std::optional<std::string> traces = data_path("traces");
  if (!traces) return;
  unsigned streams = 0;
  for (const auto& folder : std::filesystem::directory_iterator(*traces)) {
    if (!folder.is_directory()) continue;
    for (const auto& unit : packets_by_unit(words_in(folder.path().string()))) {
      const Words& packets = unit.second;
      if (packets[1] >> 24 != 0xF0) continue;
      const std::string file(reinterpret_cast<const char*>(packets.data()), 4 * packets.size());
      const trace::RecordedRun run =
          trace::read_runs({.buffers = {{.bytes = memory_source("capture", file)}}}).begin()->second.at(0);
      if (!run.gaps.empty()) continue;

      std::string captured;
      for (std::size_t at = 0; at < packets.size(); at += trace_packet_words) {
        append_frame_bytes(captured, std::span(packets).subspan(at + 1, trace_packet_words - 1));
      }
      std::string sent = replay_cycle_by_cycle(run);
      // Without a Stop, the fillers at the end made room for a frame that was not captured.
      if (!run.stopped) sent.resize(captured.erase(captured.find_last_not_of('\xFE') + 1).size());
      CAPTURE(folder.path().string());
      CHECK((sent == captured));
      ++streams;
    }
  }
  // Thirteen begin with their Start, and one after a packet left over from an earlier run.
  CHECK(streams == 14);
}

TEST_CASE("Event-Time frames are the shortest that fit, and a frame is never sent twice") {
  Probe probe = lone_kernel(4, 2000);
  probe.open_trace_streams();
  probe.simulator().run(Cycles{2002});
  probe.start_trace(lone_core, {"INSTR_EVENT_0", "INSTR_CALL", "INSTR_RETURN", "INSTR_VECTOR"});
  probe.simulator().run(Cycles{2002});
  probe.stop_trace(lone_core);
  // Start at 2002; slot 0, slots 1 and 3, slot 3 and 1023 + 975 repeats of it, slot 2; Stop.
  CHECK(probe.payload(lone_core) == Words{0xF0000000, 2002, 0x00C0A030, 0xDBFFDBCF, 0x20FEFEFE, 0xDC000000, fillers});
}

TEST_CASE("a silence of 2^18 cycles sends a Sync") {
  Probe probe = lone_kernel(1, 2 * 262'144 + 5);
  probe.open_trace_streams();
  probe.start_trace(lone_core, {"INSTR_EVENT_0", "INSTR_RETURN"});
  probe.simulator().run_exactly(Cycles{2 * 262'144 + 7 + 300});
  probe.stop_trace(lone_core);
  CHECK(probe.payload(lone_core) == Words{0xF0000000, 0, 0x00FFFF15, 0xDC000000 + 300, fillers, fillers, fillers});
}

TEST_CASE("Event-PC has a sample for each cycle of an event, and execution trace each branch and return") {
  for (const TraceMode mode : {TraceMode::event_pc, TraceMode::execution}) {
    Probe probe = lone_kernel(2, 50);
    probe.open_trace_streams();
    probe.start_trace(lone_core, {"INSTR_CALL", "INSTR_RETURN"}, mode);
    CHECK(probe.driver().trace_status_mode(lone_core) == static_cast<unsigned>(mode));
    probe.simulator().run();
    probe.stop_trace(lone_core);
    // The call is at 0x320 and the return at 0x600; the core stays one cycle more to halt.
    const Words samples{0xF1000000, 0, 0xC4040320, 0xC4080600, 0xC4040320, 0xC4080600, 0xDC000001};
    const Words branches{0xF2000000, 0x18600122, 0x86002222, 0x22222222, 0x22222222, 0x22222222, 0x22222222};
    CHECK(probe.payload(lone_core) == (mode == TraceMode::event_pc ? samples : branches));
  }
}

TEST_CASE("a unit runs from its start event to its stop event, once for each start") {
  Probe probe = lone_kernel(3, 100);
  probe.open_trace_streams();
  probe.driver().set_trace_slot(lone_core, 0, probe.event(lone_core, "INSTR_VECTOR"));
  probe.driver().set_trace_control(lone_core, probe.event(lone_core, "INSTR_CALL"),
                                   probe.event(lone_core, "INSTR_RETURN"), TraceMode::event_time);
  for (const auto& step : {std::pair{1U, TraceState::idle}, {1U, TraceState::running}, {100U, TraceState::idle}}) {
    probe.simulator().run(Cycles{step.first});
    CHECK(probe.driver().trace_state(lone_core) == step.second);
  }
  probe.simulator().run();
  const std::vector<trace::RecordedRun> runs = probe.runs(lone_core);
  REQUIRE(runs.size() == 3);
  for (std::size_t index = 0; index < runs.size(); ++index) {
    CHECK(runs[index].start.timer->value == 1 + 102 * index);
    CHECK(runs[index].records == std::vector{trace::SlotRecord{1, Cycles{1}, Cycles{101}}});
    CHECK(runs[index].stopped);
  }
}

TEST_CASE("a stream that backs up gives an overrun, and a restart frame with the time when it clears") {
  Probe probe = lone_kernel(1000, 8);
  probe.start_trace(lone_core, {"INSTR_CALL", "INSTR_RETURN"});
  probe.simulator().run(Cycles{5000});
  CHECK(probe.driver().trace_state(lone_core) == TraceState::overrun);
  probe.open_trace_streams();
  probe.simulator().run(Cycles{100});
  CHECK(probe.driver().trace_state(lone_core) == TraceState::running);
  probe.stop_trace(lone_core);

  const Words payload = probe.payload(lone_core);
  const auto restart = std::ranges::find(payload, 0xF4000000);
  REQUIRE(restart != payload.end());
  CHECK((restart - payload.begin()) % 7 == 0);
  CHECK(Words(restart - 2, restart) == Words{fillers, fillers});
  CHECK(restart[1] == 5000);
  const trace::RecordedRun run = probe.runs(lone_core).at(0);
  CHECK(run.gaps.size() == 1);
  CHECK(run.last_cycle.value == 5100);
}

TEST_CASE("a full buffer keeps the first packets, and its channel takes no more") {
  const auto payload_in = [](std::uint64_t bytes) {
    Probe probe = lone_kernel(1000, 8);
    probe.open_trace_streams(bytes);
    probe.start_trace(lone_core, {"INSTR_CALL", "INSTR_RETURN"});
    CHECK(probe.simulator().run().cycles.value == 1000 * 10 + 1);
    CHECK(probe.driver().trace_state(lone_core) == (bytes == 256 ? TraceState::overrun : TraceState::running));
    probe.stop_trace(lone_core);
    return probe.payload(lone_core);
  };
  Words whole = payload_in(1 << 16);
  CHECK(whole.size() > 2 * 1000 / 4);
  whole.resize(256 / 32 * 7);
  CHECK(payload_in(256) == whole);
}

TEST_CASE("no trace arrives until every hop of its route is configured") {
  const auto hops = std::to_array<std::tuple<Tile, SwitchPort, SwitchPort>>(
      {{tile_at(0, 2), slave_port(PortKind::trace, 0), master_port(PortKind::south, 1)},
       {tile_at(0, 1), slave_port(PortKind::north, 1), master_port(PortKind::south, 1)},
       {tile_at(0, 0), slave_port(PortKind::north, 1), master_port(PortKind::south, 2)}});
  enum Missing { first_hop, second_hop, last_hop, multiplexer, matching_id, nothing };
  for (const Missing missing : {first_hop, second_hop, last_hop, multiplexer, matching_id, nothing}) {
    Probe probe = lone_kernel(2, 50, false);
    for (std::size_t index = 0; index < hops.size(); ++index) {
      const auto [tile, slave, master] = hops[index];
      if (index == missing) continue;
      probe.driver().enable_packet_slave(tile, slave);
      probe.driver().enable_slave_slot(tile, slave, {.id = missing == matching_id, .mask = 31});
      probe.driver().enable_packet_master(tile, master, {.selects = 1});
    }
    if (missing != multiplexer) probe.driver().connect_interface_dma(tile_at(0, 0), {DmaDirection::s2mm, 0});
    probe.open_trace_stream(tile_at(0, 0), 0, 4096);
    probe.start_trace(lone_core, {"INSTR_CALL"});
    probe.simulator().run();
    probe.stop_trace(lone_core);
    CAPTURE(missing);
    CHECK(probe.payload(lone_core).size() == (missing == nothing ? 7 : 0));
  }
}

}  // namespace aieutil::testing
