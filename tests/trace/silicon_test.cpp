// Captures from Phoenix and Strix silicon, against the figures that come with them.
#include <filesystem>
#include <map>

#include "base/json.hpp"
#include "support/files.hpp"
#include "traces.hpp"

namespace aieutil::testing {
namespace {

Json json_file(const std::string& path) { return parse_json(read_file(path), path).json(); }

void check_run(const JsonField& stream, const JsonField& run) {
  const std::vector<JsonField> events = stream["events"].elements();
  for (const auto& named : run["events"].members()) {
    const JsonField& expected = named.second;
    const auto found = std::ranges::find(events, expected["slot"].as_unsigned(),
                                         [](const JsonField& event) { return event["slot"].as_unsigned(); });
    REQUIRE(found != events.end());
    for (const auto& [key, figure] : expected.members()) CHECK((*found)[key].as_unsigned() == figure.as_unsigned());
  }
  CHECK(events.size() == run["events"].members().size());
  CHECK(stream["overruns"].as_unsigned() == run["restarts"].elements().size());
  if (const auto end = run.find("end_cycle")) {
    CHECK(stream["cycles"].as_unsigned() + stream["lost_cycles"].as_unsigned() == end->as_unsigned());
  }
}

void check_figures(const trace::TraceReport& report, const std::string& folder) {
  const Json expected_json = json_file(folder + "/expected.json");
  const Json found_json = report_json(report);
  const std::vector<JsonField> expected = JsonField(expected_json, "expected")["streams"].elements();
  const std::vector<JsonField> found = JsonField(found_json, "found")["streams"].elements();
  REQUIRE(found.size() == expected.size());
  for (std::size_t index = 0; index < found.size(); ++index) {
    for (const char* key : {"column", "row", "module", "mode", "packets"}) {
      CHECK(found[index][key].dump() == expected[index][key].dump());
    }
    const JsonField by_format = expected[index]["by_format"];
    if (const auto runs = by_format.find("runs")) {
      CHECK(found[index]["runs"].as_unsigned() == runs->elements().size());
      check_run(found[index], runs->elements().back());
    } else {
      CHECK(found[index]["execution"]["sequence"].dump() == by_format["sequence"].dump());
    }
  }
}

void check_names(const trace::TraceReport& report, const std::string& folder) {
  const Json json = json_file(folder + "/slots.json");
  const JsonField slots(json, "slots");
  CHECK(report.column_shift->value == slots["column_shift"].as_unsigned());
  CHECK(report.notes.size() == 0);
  for (std::size_t index = 0; index < report.streams.size(); ++index) {
    const std::vector<JsonField> names = slots["streams"].elements().at(index)["events"].elements();
    for (std::size_t slot = 0; slot < names.size(); ++slot) {
      CHECK(report.streams[index].events.at(slot).name == names[slot].as_string());
    }
  }
}

}  // namespace

TEST_CASE("captures from silicon give their published figures, names and faults") {
  const std::map<std::string, std::string> findings{{"npu1-circuit-routed-2024", "no_stop"},
                                                    {"npu1-core-and-memory", "no_stop"},
                                                    {"npu1-core-and-memtile", ""},
                                                    {"npu1-core-basic", ""},
                                                    {"npu1-event-pc", "overrun"},
                                                    {"npu1-execution", "no_stop"},
                                                    {"npu1-no-start-frame", "no_start no_stop buffer_full"},
                                                    {"npu2-cascade-two-cores", "no_stop no_stop"},
                                                    {"npu2-gemm-complete", ""},
                                                    {"npu2-gemm-overrun", "overrun"},
                                                    {"npu2-leading-zeros-leftover", "leftover"},
                                                    {"npu2-scalar-kernel", "no_stop"},
                                                    {"npu2-short", "no_stop"}};
  const std::optional<std::string> traces = data_path("traces");
  if (!traces) return;
  for (const auto& capture : findings) {
    const std::string folder = *traces + "/" + capture.first;
    CAPTURE(folder);
    const bool binary = std::filesystem::exists(folder + "/trace.bin");
    const TraceRecording recording = recording_of(read_file(folder + (binary ? "/trace.bin" : "/trace.txt")));
    CHECK(trace::looks_like_trace(*recording.buffers.at(0).bytes));
    const trace::TraceReport report = trace::analyse(recording, {}, {});
    CHECK(kinds_in(report) == capture.second);
    check_figures(report, folder);
    for (const std::string& design : {folder + "/design.mlir", folder + "/insts.txt"}) {
      if (!std::filesystem::exists(design)) continue;
      CHECK_FALSE(trace::looks_like_trace(*open_source(design)));
      check_names(report_with(recording, {open_source(design)}), folder);
    }
  }
}

}  // namespace aieutil::testing
