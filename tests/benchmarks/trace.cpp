// Runs the built program beside md5sum, on random frames and on each trace from silicon, repeated to 32 MiB.
// Each figure is the median of seven runs. An argument picks the traces whose name contains it.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <random>
#include <sstream>

#include "base/error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "support/process_cost.hpp"
#include "support/shell.hpp"
#include "support/trace_words.hpp"

using namespace aieutil;
using namespace aieutil::testing;
using namespace std::string_literals;

namespace {

constexpr std::size_t runs = 7;
constexpr std::size_t trace_bytes = 32 << 20;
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

/// Without the zeros that were never written, and in whole packets, so that copies follow each other closely.
TraceWords words_in(const std::filesystem::path& folder) {
  TraceWords words;
  if (exists(folder / "trace.bin")) {
    const std::string bytes = read_file(folder / "trace.bin");
    words.resize(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), 4 * words.size());
  } else {
    std::istringstream text(read_file(folder / "trace.txt"));
    for (std::uint32_t word = 0; text >> std::hex >> word;) words.push_back(word);
  }
  while (words.back() == 0) words.pop_back();
  words.erase(words.begin(), std::ranges::find_if(words, [](std::uint32_t word) { return word != 0; }));
  words.resize((words.size() + 7) / 8 * 8, 0xFEFEFEFE);
  return words;
}

std::string write_repeated(const std::string& path, const std::string& bytes, std::size_t copies) {
  AtomicFile file(path);
  for (std::size_t copy = 0; copy < copies; ++copy) file.write(bytes);
  file.commit();
  return path;
}

struct Sample {
  std::string name;
  TraceWords words;
  /// The flags that name its slots.
  std::vector<std::string> naming{"--events", slot_names};

  [[nodiscard]] std::size_t copies() const { return trace_bytes / (4 * words.size()) + 1; }
  [[nodiscard]] std::vector<std::string> examine(const std::string& file, std::string_view flags) const {
    std::vector<std::string> command{build_path("aieutil"), "examine", "--clock", "1800", "-i", file};
    command.insert(command.end(), naming.begin(), naming.end());
    for (const std::string_view flag : split(flags, ' ')) command.emplace_back(flag);
    return command;
  }
  /// A figure of the report on one copy, as jq's `filter` makes it from the streams.
  [[nodiscard]] std::string figure(const Shell& shell, std::string_view filter) const {
    const std::string once = write_repeated(shell.path_of("once.bin"), as_bytes(words), 1);
    return std::string(trim(shell.ok(fmt::format("{} | jq -r '.devices[0].trace.streams | {}'",
                                                 join(examine(once, "-r trace -f json"), " "), filter))));
  }
};

void measure_summaries(const Sample& sample) {
  const Shell shell;
  const std::string binary = write_repeated(shell.path_of("trace.bin"), as_bytes(sample.words), sample.copies());
  const std::string text = write_repeated(shell.path_of("trace.txt"), as_hex_lines(sample.words), sample.copies());
  // The range cuts a tenth off each end of every run.
  const std::string range = sample.figure(shell, R"jq(.[0].cycles // 1000 | "\(. / 10 | floor):\(. * 0.9 | floor)")jq");
  const std::string tile = sample.figure(shell, R"jq(.[-1] | "\(.column),\(.row)")jq");
  fmt::print("{:<32}{:>9}", sample.name, 4 * sample.words.size());
  double peak_mib = 0;
  const auto measure = [&](const std::string& file, const std::string& flags) {
    const ProcessCost cost = median_cost(runs, sample.examine(file, flags));
    fmt::print("{:9.2f}", cost.cpu_seconds / median_cost(runs, {"md5sum", file}).cpu_seconds);
    peak_mib = std::max(peak_mib, cost.peak_mib);
  };
  measure(text, "-r trace");
  for (const std::string& flags : {"-r trace"s, "-r trace --cycles " + range, "-r trace --tile " + tile,
                                   "-r trace bottleneck"s, "-r trace bottleneck -f html"s}) {
    measure(binary, flags);
  }
  fmt::print("{:7.1f}\n", peak_mib);
}

void measure_exports(const Sample& sample) {
  const Shell shell;
  const std::string binary = write_repeated(shell.path_of("trace.bin"), as_bytes(sample.words), sample.copies());
  const double millions =
      std::stod(sample.figure(shell, "[.[].events[].intervals] | add")) * static_cast<double>(sample.copies()) / 1e6;
  for (const std::string& format : {"perfetto"s, "chrome"s}) {
    const ProcessCost cost = median_cost(runs, sample.examine(binary, "-r trace -f " + format));
    fmt::print("{} to {}: {:.1f} million intervals a second ({:.1f} of processor time), {:.1f} MiB\n", sample.name,
               format, millions / cost.wall_seconds, millions / cost.cpu_seconds, cost.peak_mib);
  }
}

std::vector<Sample> all_samples() {
  std::vector<Sample> samples{{.name = "random", .words = generated_runs()}};
  for (const char* collection : {"traces", "budgets"}) {
    const std::optional<std::string> root = data_path(collection);
    if (!root) continue;
    for (const auto& entry : std::filesystem::directory_iterator(*root)) {
      const std::filesystem::path& folder = entry.path();
      if (!exists(folder / "trace.txt") && !exists(folder / "trace.bin")) continue;
      Sample& sample = samples.emplace_back(Sample{.name = folder.filename(), .words = words_in(folder)});
      if (exists(folder / "design.mlir")) sample.naming = {"--design", folder / "design.mlir"};
    }
  }
  std::ranges::sort(samples, std::greater{}, [](const Sample& sample) { return sample.words.size(); });
  return samples;
}

}  // namespace

int main(int count, char** arguments) {
  std::vector<Sample> samples = all_samples();
  std::erase_if(samples,
                [&](const Sample& sample) { return count > 1 && sample.name.find(arguments[1]) == std::string::npos; });
  fmt::print("{:<32}    Bytes     Text   Binary --cycles   --tile  Verdict     HTML    MiB\n", "Times md5sum's time");
  for (const Sample& sample : samples) measure_summaries(sample);
  for (const Sample& sample : samples) {
    if (sample.name == "random" || sample.name == "npu2-gemm-complete") measure_exports(sample);
  }
}
