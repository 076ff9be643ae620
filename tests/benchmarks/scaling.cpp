// Time and memory of the whole program on each kind of input, at a large everyday size and at ten times that. Fails if
// either grows clearly faster than the input, or if a long list takes more than its share of memory in any format.
#include <fmt/core.h>

#include <fstream>
#include <functional>

#include "base/text.hpp"
#include "base/units.hpp"
#include "support/files.hpp"
#include "support/process_cost.hpp"
#include "support/trace_words.hpp"

namespace aieutil::testing {
namespace {

constexpr std::uint64_t growth = 10;
/// Leaves room for sorting and for caches.
constexpr double linear_enough = 1.5 * growth;

/// A file of many like items.
struct InputKind {
  std::string_view title;
  std::uint64_t usual_items = 0;
  std::string opening;
  std::function<std::string(std::uint64_t)> item;
  std::string closing;
  /// The file's name follows these.
  std::string arguments;
};

std::string one_trace_run(std::uint64_t index) {
  FrameWriter frames;
  frames.start(100'000 * index);
  for (unsigned frame = 0; frame < 1000; ++frame) frames.event(1U << frame % 8, frame % 13);
  return as_bytes(in_packets(trace_header(static_cast<unsigned>(index % 4), 2), frames.stop().words()));
}

std::string tile_error_line(std::uint64_t at) {
  return fmt::format("[{:5}.000000] aie aie0: Asserted tile error event 60 at col {} row {}\n", at, at % 50,
                     1 + at / 50 % 8);
}

std::string stamp_line(std::uint64_t at) {
  return fmt::format("descId is {}, rsv is 0, timeStamp is {}, pcPtr is 4096.\n", 65536 + at % 16, 70 * at);
}

std::vector<InputKind> input_kinds(const std::string& small_trace) {
  const auto comma = [](std::uint64_t index) { return index == 0 ? "" : ","; };
  return {
      {.title = "xrt.ini, selectors",
       .usual_items = 40,
       .opening = "[Debug]\naie_profile=true\n[AIE_profile_settings]\ntile_based_aie_metrics=",
       .item = [](std::uint64_t at) { return fmt::format("{{{},{}}}:stalls;", at / 8, at % 8); },
       .arguments = "configure --dry-run --board vck190 --ini"},
      {.title = "Design metadata, kernels",
       .usual_items = 400,
       .opening = R"({"aie_metadata": {"driver_config": {"hw_gen": 1, "num_rows": 9, "num_columns": 50, )"
                  R"("aie_tile_row_start": 1}, "TileMapping": {"AIEKernelToTileMapping": [)",
       .item =
           [=](std::uint64_t at) {
             return fmt::format(R"({}{{"graph": "top", "column": {}, "row": {}, "function": "k{}"}})", comma(at),
                                at / 8 % 50, at % 8, at);
           },
       .closing = "]}}}",
       .arguments = "configure profile --dry-run --set graph_based_aie_metrics=top:all:ACTIVE --design"},
      {.title = "MLIR, register writes",
       .usual_items = 20'000,
       .opening = "aie.device(npu2) { aie.runtime_sequence() {\n",
       .item =
           [](std::uint64_t at) {
             return fmt::format(
                 "aiex.npu.write32 {{address = 213216 : ui32, column = {} : i32, row = 2 : i32, value = 33 : ui32}}\n",
                 at % 4);
           },
       .closing = "} }\n",
       .arguments = fmt::format("examine -i {} --design", small_trace)},
      {.title = "Trace, runs", .usual_items = 8'000, .item = one_trace_run, .arguments = "examine -i"},
      {.title = "Kernel log, errors",
       .usual_items = 10'000,
       .item = tile_error_line,
       .arguments = "examine -f json -i"},
      {.title = "XRT profile CSV, rows",
       .usual_items = 200'000,
       .opening = "Target device: edge\nHardware generation: 1\nClock frequency (MHz): 1250\n"
                  "timestamp,column,row,start,end,reset,value,timer,payload,\n",
       .item =
           [](std::uint64_t at) {
             const std::uint64_t poll = 1 + at / 400;
             return fmt::format("{},{},{},28,28,0,{},{},0,\n", poll, at / 8 % 50, at % 8, 500 * poll, 1'250'000 * poll);
           },
       .arguments = "examine -i"},
      {.title = "Timestamp log, stamps", .usual_items = 100'000, .item = stamp_line, .arguments = "examine -i"},
      {.title = "Workload, faults",
       .usual_items = 4'000,
       .opening = R"({"board": "vek280", "kernels": [{"name": "k", "tile": [10, 3], "cycles": 9}], "faults": [)",
       .item =
           [=](std::uint64_t at) {
             return fmt::format(R"({}{{"cycle": {}, "tile": [10, 3], "event": "DM_ADDRESS_OUT_OF_RANGE"}})", comma(at),
                                at);
           },
       .closing = "]}",
       .arguments = "sim load"},
  };
}

void write_input(const InputKind& kind, std::uint64_t items, const std::string& path) {
  std::ofstream file(path, std::ios::binary);
  file << kind.opening;
  for (std::uint64_t at = 0; at < items; ++at) file << kind.item(at);
  file << kind.closing;
}

ProcessCost cost_of(std::size_t runs, std::string_view arguments, const std::string& path) {
  std::vector<std::string> command{build_path("aieutil")};
  for (const std::string_view word : split(arguments, ' ')) command.emplace_back(word);
  command.push_back(path);
  return median_cost(runs, command);
}

ProcessCost cost_at(const InputKind& kind, std::uint64_t items, const std::string& path) {
  write_input(kind, items, path);
  return cost_of(5, kind.arguments, path);
}

bool measure_long_lists() {
  struct LongInput {
    InputKind kind;
    double most_mib = 0;
  };
  const auto timer_record = [](std::uint64_t at) {
    return fmt::format(R"({}{{"id": {}, "cycle": {}}})", at == 0 ? "" : ",\n", at % 16, 70 * at);
  };
  const auto message_line = [](std::uint64_t at) {
    return fmt::format("[{:5}.000000] amdxdna 0000:65:00.1: [drm] *ERROR* aie2_cmd_submit: job {} failed, ret -5\n", at,
                       at);
  };
  const std::vector<LongInput> inputs{
      {{.title = "errors, each in other words", .usual_items = 200'000, .item = message_line}, 128},
      {{.title = "errors", .usual_items = 200'000, .item = tile_error_line}, 128},
      {{.title = "errors", .usual_items = 1'000'000, .item = tile_error_line}, 256},
      {{.title = "stamps in a log", .usual_items = 1'000'000, .item = stamp_line}, 256},
      {{.title = "stamps from XRT",
        .usual_items = 1'000'000,
        .opening = R"({"record_timer_ts": [)",
        .item = timer_record,
        .closing = "]}"},
       256}};
  const ScratchFolder folder;
  bool fits = true;
  for (const auto& [kind, most_mib] : inputs) {
    write_input(kind, kind.usual_items, folder.path_of("input"));
    fmt::print("{} {}:\n", format_count(kind.usual_items), kind.title);
    for (const char* format : {"text", "json", "JSON-2020.2", "csv", "prometheus", "perfetto", "chrome", "vcd"}) {
      const ProcessCost cost =
          cost_of(1, fmt::format("examine --verbose --clock 1000 -f {} -o /dev/null --force -i", format),
                  folder.path_of("input"));
      fmt::print("  {:<12}{:5.1f} s, {:4.0f} MiB\n", format, cost.cpu_seconds, cost.peak_mib);
      fits = fits && cost.peak_mib <= most_mib;
    }
  }
  return fits;
}

bool measure_scaling() {
  const ScratchFolder folder;
  ::setenv("AIEUTIL_STATE_DIR", folder.path_of("state").c_str(), 1);
  bool is_linear = true;
  // Of the one slot that the MLIR sets up.
  const TraceWords small_trace = in_packets(trace_header(0, 2), FrameWriter().start(0).event(1, 9).stop().words());
  for (const InputKind& kind : input_kinds(folder.write("small.bin", as_bytes(small_trace)))) {
    const ProcessCost usual = cost_at(kind, kind.usual_items, folder.path_of("input"));
    const ProcessCost large = cost_at(kind, growth * kind.usual_items, folder.path_of("input"));
    const double time_ratio = large.cpu_seconds / usual.cpu_seconds;
    const double memory_ratio = large.peak_mib / usual.peak_mib;
    fmt::print("{:<26}{:>8}: {:5.0f} ms, {:4.0f} MiB; ten times as many: {:4.1f} times the time, {:.1f} the memory\n",
               kind.title, format_count(kind.usual_items), 1e3 * usual.cpu_seconds, usual.peak_mib, time_ratio,
               memory_ratio);
    is_linear = is_linear && time_ratio < linear_enough && memory_ratio < linear_enough;
  }
  return is_linear;
}

}  // namespace
}  // namespace aieutil::testing

int main() {
  const bool is_linear = aieutil::testing::measure_scaling();
  return aieutil::testing::measure_long_lists() && is_linear ? 0 : 1;
}
