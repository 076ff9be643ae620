#include "sim/workload/workload.hpp"

#include "sim/probe.hpp"
#include "sim/workload/bundled.hpp"
#include "support/planning.hpp"

namespace aieutil::testing {
namespace {

constexpr std::string_view sound_workload = R"({"version": 1, "board": "vek280", "iterations": 4,
"ports": [{"name": "in", "kind": "plio", "column": 10, "words_per_cycle": 0.5},
          {"name": "out", "kind": "gmio", "column": 14}],
"buffers": [{"name": "stage", "tile": [10, 1]}],
"kernels": [{"name": "fir", "tile": [10, 3], "cycles": 2000},
            {"name": "gain", "tile": [12, 3], "cycles": 100, "timestamps": [1]}],
"edges": [{"from": "in", "to": "stage", "words": 256},
          {"from": "stage", "to": "fir", "words": 128, "depth": 2},
          {"from": "fir", "to": "gain", "words": 64, "via": "dma"},
          {"from": "gain", "to": "out", "words": 32}],
"faults": [{"cycle": 5000, "tile": [10, 3], "event": "DM_ADDRESS_OUT_OF_RANGE"}]})";

std::unique_ptr<sim::Simulator> load_text(std::string text) {
  return sim::Simulator::load(memory_source("w.json", std::move(text)));
}

}  // namespace

TEST_CASE("a mistake in a workload is named with its line and field") {
  struct Mistake {
    const char* right;
    const char* wrong;
    const char* place;
    const char* problem;
  };
  constexpr auto mistakes = std::to_array<Mistake>({
      {R"("version": 1)", R"("version": 3, "lanes": 4)", "1: version", "needs a later aieutil"},
      {"vek280", "vek28", "1: board", "did you mean 'vek280'"},
      {"vek280", "vck190", "3: ports[1].column", "no DMA to memory"},
      {"vek280", "npu2", "2: ports[0].column", "from 0 to 7"},
      {"iterations", "iteration", "1: iteration", "did you mean 'iterations'"},
      {R"("iterations": 4)", R"("iterations": 0)", "1: iterations", "found 0"},
      {R"("iterations": 4)", R"("clock_mhz": -1)", "1: clock_mhz", "from 1 to 100000"},
      {"0.5", "2", "2: ports[0].words_per_cycle", "one word wide"},
      {"plio", "axi", "2: ports[0].kind", "plio, gmio"},
      {R"("column": 14)", R"("column": 14, "stream": 0)", "3: ports[1].stream", "a gmio has a 'channel'"},
      {"[10, 1]", "[10, 3]", "4: buffers[0].tile", "rows 1 to 2"},
      {"[12, 3]", "[38, 3]", "6: kernels[1].tile", "outside the array"},
      {"[12, 3]", "[10, 3]", "6: kernels[1].tile", "already runs 'fir'"},
      {R"("name": "gain")", R"("name": "in")", "6: kernels[1].name", "used twice"},
      {R"("name": "gain")", R"("name": "a:b")", "6: kernels[1].name", "without '.', ':' or ';'"},
      {R"("name": "gain")", R"("name": "gain ")", "6: kernels[1].name", "without blanks"},
      {"2000", "1.5", "5: kernels[0].cycles", "whole number"},
      {"[1]", "[1, 1]", "6: kernels[1].timestamps[1]", "list it once"},
      {R"("to": "fir")", R"("to": "fit")", "8: edges[1].to", "did you mean 'fir'"},
      {"128", "512", "8: edges[1].words", "more than the 256 words"},
      {"64", "100000", "9: edges[2].words", "use fewer words"},
      {R"("depth": 2)", R"("depth": 2, "initial": 3)", "8: edges[1].initial", "do not fit a depth of 2"},
      {R"("depth": 2)", R"("depth": 16)", "9: edges[2]", "has 0 left"},
      {R"("depth": 2)", R"("via": "shared")", "8: edges[1].via", "joins two kernels"},
      {R"("dma")", R"("shared")", "9: edges[2].via", "not neighbours"},
      {R"("dma")", R"("cascade")", "9: edges[2].via", "only to (11,3)"},
      {"2000", R"(2000, "order": ["raw"])", "5: kernels[0].order[0]", "give the kernel's edges a 'name'"},
      {"2000", R"(2000, "order": [])", "5: kernels[0].order", "the edge from 'stage' to 'fir' is missing"},
      {R"("to": "out")", R"("to": "in")", "10: edges[3].to", "both an input and an output"},
      {"DM_ADDRESS_OUT_OF_RANGE", "LOCK_STALL", "11: faults[0].event", "no error event 'LOCK_STALL'"},
  });
  for (const Mistake& mistake : mistakes) {
    const std::string message =
        error_from([&] { return load_text(replaced(std::string(sound_workload), mistake.right, mistake.wrong)); });
    CHECK(message == Containing{fmt::format("w.json:{}: ", mistake.place)});
    CHECK(message == Containing{mistake.problem});
  }
}

TEST_CASE("a workload runs alike with or without its version, and however it was saved") {
  const std::string plain(sound_workload);
  std::string wide = "\xFF\xFE";
  for (const char letter : plain) wide += letter == '\n' ? std::string("\r\0\n\0", 4) : std::string{letter, '\0'};
  // Words at half rate, two transfers to the first call, four iterations, then the last kernel and its two transfers.
  // Each kernel starts 8 cycles after the last word of its buffer.
  constexpr unsigned cycles = 511 + 128 + 8 + 4 * 2002 + 64 + 8 + 102 + 32 - 1;
  for (const std::string& text : {plain, wide, "\xEF\xBB\xBF" + plain, replaced(plain, R"("version": 1,)", ""),
                                  replaced(replaced(plain, "vek280", "VEK280"), "gmio", " GMIO")}) {
    CHECK(load_text(text)->run().cycles.value == cycles);
  }
}

TEST_CASE("a workload past a limit, or one that does not exist, is refused") {
  const auto endless = WorkloadBuilder("npu1", 2000).kernel("k", tile_at(1, 2), 1'000'000'000'000).load();
  CHECK(error_from([&] { return endless->run(); }) == Containing{"does not end within"});
  CHECK(error_from([] { return load_text(std::string(sim::workload_limit + 1, ' ')); }) == Containing{"4 MiB"});
  CHECK(error_from([] { return sim::open_workload("pipline"); }) == Containing{"did you mean 'pipeline'"});
}

TEST_CASE("a stream and a buffer between two kernels hang if their orders cross and the stream is shallow") {
  const auto run = [](unsigned version, unsigned depth, std::string_view first, std::string_view second) {
    return load_text(fmt::format(R"({{"version": {}, "board": "vck190", "iterations": 4,
      "kernels": [{{"name": "a", "tile": [25, 1], "cycles": 84, "order": {}}},
                  {{"name": "b", "tile": [24, 1], "cycles": 84, "order": {}}}],
      "edges": [{{"name": "s", "from": "a", "to": "b", "words": 32, "via": "stream", "depth": {}}},
                {{"name": "w", "from": "a", "to": "b", "words": 32, "via": "shared"}}]}})",
                                 version, first, second, depth))
        ->run()
        .state;
  };
  constexpr std::string_view stream_first = R"(["s", "w"])";
  constexpr std::string_view buffer_first = R"(["w", "s"])";
  CHECK(run(2, 8, "null", "null") == sim::RunState::deadlocked);
  CHECK(run(2, 31, stream_first, buffer_first) == sim::RunState::deadlocked);
  CHECK(run(2, 32, stream_first, buffer_first) == sim::RunState::finished);
  CHECK(run(2, 8, stream_first, stream_first) == sim::RunState::finished);
  CHECK(run(2, 8, buffer_first, buffer_first) == sim::RunState::finished);
  CHECK(run(2, 8, buffer_first, stream_first) == sim::RunState::finished);
  // In version 1 the depth counts iterations.
  CHECK(run(1, 8, "null", "null") == sim::RunState::finished);
}

}  // namespace aieutil::testing
