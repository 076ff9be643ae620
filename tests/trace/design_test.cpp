#include "formats/design/design_file.hpp"
#include "support/files.hpp"
#include "traces.hpp"

namespace aieutil::testing {
namespace {

std::string design_sample(std::string_view name) {
  return read_file(source_path(fmt::format("tests/fuzz/seeds/trace_design/{}", name)));
}

Design design_from(std::string file, std::optional<Geometry> board = {}) {
  return read_design({memory_source("design", std::move(file))}, {}, board);
}

/// A line for each unit. An event of the tile's other module has that module's name before it.
std::string units_in(std::string file) {
  const Design design = design_from(std::move(file));
  std::string text;
  for (const TracedUnit& traced : design.trace_units) {
    const Unit unit = traced.unit;
    const std::string name = name_at(design, design.in_array(unit.tile));
    text += fmt::format("{},{} {} {}{}:", unit.tile.column.value, unit.tile.row.value, name_of(unit.module),
                        name_of(traced.mode), name.empty() ? "" : " " + name);
    for (const TraceSlot& slot : traced.slots) {
      if (slot.id == event_none || slot.keep_alive) continue;
      text += fmt::format(" {}{}{}", slot.source == unit.module ? "" : "core.",
                          events_of(design.geometry.generation, slot.source).name_of(slot.id),
                          slot.label ? "(" + *slot.label + ")" : "");
    }
    text += '\n';
  }
  return text;
}

/// Two cores side by side, with packet ids 1 and 2.
const std::string two_cores = R"(aie.device(npu1) { %a = aie.tile(0, 2) %b = aie.tile(1, 2)
  aie.trace @a(%a) { aie.trace.packet id=1 type=core aie.trace.event<"LOCK_STALL"> }
  aie.trace @b(%b) { aie.trace.packet id=2 type=core aie.trace.event<"INSTR_VECTOR"> } })";

trace::TraceReport report_on_two_cores(const TraceWords& words) {
  return report_with(recording_of(words), {memory_source("design", two_cores)});
}

TraceWords one_event_from(unsigned column, unsigned id) {
  return in_packets(trace_header(column, 2, 0, id), FrameWriter().start(1).event(1, 0).stop().words());
}

}  // namespace

TEST_CASE("lowered MLIR is replayed, and a broadcast slot gets the core's event") {
  CHECK(units_in(design_sample("lowered.mlir")) ==
        "0,1 memory_tile event_time: PORT_RUNNING_0 PORT_RUNNING_1\n"
        "0,2 core event_time scale: INSTR_EVENT_0 INSTR_EVENT_1 PORT_RUNNING_0(S2MM 0) LOCK_STALL\n"
        "0,2 memory event_time scale: core.MEMORY_STALL\n");
  CHECK(design_from(design_sample("lowered.mlir")).geometry.generation == Generation::aie2p);
}

TEST_CASE("declared and half-lowered MLIR name their slots") {
  CHECK(units_in(design_sample("declared.mlir")) ==
        "0,0 interface event_time: TRUE PORT_RUNNING_0\n"
        "0,2 core event_pc: INSTR_EVENT_0 PORT_RUNNING_1(MM2S 1)\n"
        "0,2 memory event_time: DMA_S2MM_0_START_TASK\n");
}

TEST_CASE("XRT's JSON is read as its writer leaves it") {
  CHECK(units_in(design_sample("runtime_config.json")) ==
        "7,1 core event_pc: INSTR_CALL INSTR_RETURN\n"
        "7,1 memory event_time: core.INSTR_CALL core.INSTR_RETURN core.LOCK_STALL\n"
        "6,0 interface event_time: PORT_RUNNING_0(master 3) PORT_RUNNING_1(in)\n");
  CHECK(design_from(design_sample("runtime_config.json")).geometry.generation == Generation::aie);
  CHECK_FALSE(design_from(design_sample("runtime_config.json"), find_board("vek280")->geometry).array_is_guessed);
}

TEST_CASE("every version of the transaction format is read, as text or binary") {
  const std::string expected = "0,2 core event_time: INSTR_EVENT_0 INSTR_EVENT_1 LOCK_STALL\n";
  const TraceWords optimised{0x06030001, 0x101, 2, 52, 1, 0x2340E0, 20, 0x2221, 0, 3, 0x2340E0, 0x1A0000, 0x7F0000};
  const TraceWords early = joined({{0x11, 0x01000405, 0x01000100}, TraceWords(14, 1), {0x02000200, 0x340E0, 0x1A2221}});
  CHECK(units_in(design_sample("insts.txt")) == expected);
  // A mask write as AMD's driver pads it, then one as mlir-aie writes it.
  const TraceWords both_sizes = joined({{0x06030100, 0x101, 2, 76},
                                        {3, 0, 0x2340E0, 0, 0x2221, 0xFFFF, 32, 0},
                                        {3, 0, 0x2340E0, 0, 0x1A0000, 0x7F0000, 28}});
  for (const TraceWords& words : {optimised, early, both_sizes}) {
    CHECK(units_in(as_bytes(words)) == expected);
    CHECK(units_in(as_hex_lines(words)) == expected);
  }
}

TEST_CASE("a broken design is refused with its place, as are other files") {
  const auto error_in = [](const std::string& file) { return error_from([&] { design_from(file); }); };
  CHECK(error_in("aie.device(npu1) {\n%t = aie.tile(0, 2)\naie.trace @t(%t) {\naie.trace.event<\"LOCK_STAL\">\n}}") ==
        "design:4: aie.trace.event: the core module has no event 'LOCK_STAL'; did you mean 'LOCK_STALL'?");
  CHECK(error_in("aie.device(npu1) { %t = aie.logical_tile<CoreTile>(?, ?) aie.trace @t(%t) { } }") ==
        Containing{"give the placed file"});
  CHECK(error_in("aie.device(quantum) { }") == Containing{"--board"});
  CHECK(error_in(as_bytes({0x06030001, 0x101, 1, 28, 0, 0x2340E0})) == Containing{"the file ends"});
  CHECK(error_in(as_bytes({0x06030001, 0x101, 1, 20, 11})) == Containing{"at offset 0x10: operation 0xb is not known"});
  CHECK(error_in(R"({"EventTraceConfigs": []})") == Containing{"EventTraceConfigs"});
  for (const char* other : {"", "hello", R"({"aie_metadata": {"file": "aie.json"}})", "func.func @main() { }"}) {
    CHECK(error_in(other) != "");
  }
}

TEST_CASE("the column shift is found and stated [case 6]") {
  for (const unsigned shift : {1U, 3U}) {
    const TraceWords words = joined({one_event_from(shift, 1), one_event_from(shift + 1, 2)});
    const trace::TraceReport report = report_on_two_cores(words);
    CHECK(report.column_shift->value == shift);
    CHECK(report.streams.at(1).events.at(0).name == "INSTR_VECTOR");
    CHECK(text_of(report) == Containing{fmt::format("column 0 is column {} here", shift)});
  }
}

TEST_CASE("packet ids place a design whose first tile sent nothing") {
  const trace::TraceReport report = report_on_two_cores(one_event_from(2, 2));
  CHECK(report.streams.at(0).events.at(0).name == "INSTR_VECTOR");
  CHECK(report.findings.at(0).message == Containing{"(1,2) core: configured, but sent nothing"});
  CHECK(report.notes.empty());
}

TEST_CASE("a trace that cannot have come from the design's set-up is refused") {
  const auto refusal_of = [](unsigned id, FrameWriter& frames) {
    return error_from([&] { return report_on_two_cores(in_packets(trace_header(2, 2, 0, id), frames.words())); });
  };
  CHECK(refusal_of(2, FrameWriter().start(1).event(1, 0).stop()) == "");
  CHECK(refusal_of(9, FrameWriter().start(1).event(1, 0).stop()) == Containing{"(2,2) core sends packet id 9, but"});
  CHECK(refusal_of(2, FrameWriter().start(1).event(2, 0).stop()) == Containing{"has events in a slot that is unused"});
  CHECK(text_of(report_on_two_cores(one_event_from(2, 2))) == Containing{"a trace does not name its build"});
}

TEST_CASE("a unit that first speaks late in the trace still places the design") {
  const TraceWords padding = in_packets(trace_header(3, 2, 0, 1), TraceWords(70'000, 0xFEFEFEFE));
  const TraceWords words = joined({one_event_from(3, 1), padding, one_event_from(4, 1)});
  std::string design = two_cores;
  design.replace(design.find("id=2"), 4, "id=1");
  const trace::TraceReport report = report_with(recording_of(words), {memory_source("design", design)});
  const trace::TraceReport unsure = report_with(recording_of(one_event_from(3, 1)), {memory_source("design", design)});
  CHECK(join(unsure.notes, "") == Containing{"names may be wrong"});
  CHECK(report.streams.at(0).events.at(0).name == "LOCK_STALL");
  CHECK(report.complete);
}

}  // namespace aieutil::testing
