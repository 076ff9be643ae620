// Runs the built program on dense traces of 128 MiB beside md5sum. Each figure is the median of five runs.
#include <fmt/core.h>

#include <random>

#include "base/error.hpp"
#include "base/json_field.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "support/process_cost.hpp"
#include "support/shell.hpp"
#include "support/trace_words.hpp"

using namespace aieutil;
using namespace aieutil::testing;

namespace {

constexpr std::size_t runs = 5;
constexpr std::size_t trace_bytes = 128 << 20;
constexpr const char* slot_names =
    "INSTR_EVENT_0,INSTR_EVENT_1,INSTR_VECTOR,MEMORY_STALL,STREAM_STALL,LOCK_STALL,"
    "PORT_RUNNING_0,PORT_RUNNING_1";

/// Four cores, packet by packet, whose frames are random, so that no branch predictor or cache can learn them.
TraceWords generated_runs() {
  constexpr unsigned cores = 4;
  std::mt19937 random(1);
  const auto below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
  std::vector<TraceWords> streams;
  for (unsigned column = 0; column < cores; ++column) {
    FrameWriter frames;
    frames.start(1000);
    for (unsigned frame = 0; frame < 40'000; ++frame) {
      if (frame % 200 == 0) frames.event(frame % 400 == 0 ? 1 : 2, below(8));
      frames.event(below(4) == 0 ? 3U << (2 + below(5)) : 4U << below(6), below(below(8) == 0 ? 300 : 6));
      if (below(4) == 0) frames.event(4, 0, 2 + below(30));
    }
    streams.push_back(in_packets(trace_header(column, 2), frames.stop().words()));
  }
  TraceWords words;
  for (std::size_t at = 0, before = 1; words.size() != before; at += 8) {
    before = words.size();
    for (const TraceWords& stream : streams) {
      if (at < stream.size()) words.insert(words.end(), &stream[at], &stream[at] + 8);
    }
  }
  return words;
}

TraceWords words_in(const std::string& path) {
  TraceWords words;
  const std::string text = read_file(path);
  for (const std::string_view line : split(trim(text), '\n')) {
    words.push_back(static_cast<std::uint32_t>(std::stoul(std::string(line), nullptr, 16)));
  }
  return words;
}

std::string write_repeated(const std::string& path, const std::string& bytes, std::size_t copies) {
  AtomicFile file(path);
  for (std::size_t copy = 0; copy < copies; ++copy) file.write(bytes);
  file.commit();
  return path;
}

std::vector<std::string> examine(const std::string& file, const std::string& format) {
  return {build_path("aieutil"),
          "examine",
          "-r",
          "trace",
          "-i",
          file,
          "--events",
          slot_names,
          "--clock",
          "1800",
          "-f",
          format};
}

void measure_summary(std::string_view form, const std::string& file) {
  const ProcessCost hashing = median_cost(runs, {"md5sum", file});
  const ProcessCost cost = median_cost(runs, examine(file, "text"));
  fmt::print("  summary, {:<7} {:6.3f} s  {:5.2f} times md5sum's {:.3f} s  {:5.1f} MiB\n", form, cost.cpu_seconds,
             cost.cpu_seconds / hashing.cpu_seconds, hashing.cpu_seconds, cost.peak_mib);
}

void measure(std::string_view title, const TraceWords& words) {
  const Shell shell;
  const std::size_t copies = trace_bytes / (4 * words.size()) + 1;
  const std::string binary = write_repeated(shell.path_of("trace.bin"), as_bytes(words), copies);
  const Json report = shell.json(join(examine(binary, "json"), " "));
  std::uint64_t intervals = 0;
  for (const JsonField& stream :
       JsonField(report, "report")["devices"].elements().at(0)["trace"]["streams"].elements()) {
    for (const JsonField& event : stream["events"].elements()) intervals += event["intervals"].as_unsigned();
  }
  fmt::print("{}: {}, {}\n", title, count_of(4 * words.size() * copies, "byte"), count_of(intervals, "interval"));
  measure_summary("binary", binary);
  measure_summary("text", write_repeated(shell.path_of("trace.txt"), as_hex_lines(words), copies));
  for (const char* format : {"perfetto", "chrome"}) {
    const ProcessCost cost = median_cost(runs, examine(binary, format));
    fmt::print("  {:<16} {:6.3f} s  {:5.1f} million intervals a second ({:.1f} of processor time)  {:5.1f} MiB\n",
               format, cost.wall_seconds, static_cast<double>(intervals) / cost.wall_seconds / 1e6,
               static_cast<double>(intervals) / cost.cpu_seconds / 1e6, cost.peak_mib);
  }
}

}  // namespace

int main() {
  measure("Random frames from four cores", generated_runs());
  if (const auto gemm = data_path("traces/npu2-gemm-complete/trace.txt")) {
    measure("A matrix multiplication on Strix, repeated", words_in(*gemm));
  }
}
