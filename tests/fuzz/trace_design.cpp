// MLIR, transactions and XRT's trace configuration, through to the names of a trace's slots.
#include "model/trace_design.hpp"

#include "analysis/trace/trace_report.hpp"
#include "support/fuzzing.hpp"
#include "support/trace_words.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const TraceRecording recording{
      .buffers = {{.bytes = memory_source("trace", testing::as_bytes(testing::in_packets(
                                                       testing::trace_header(1, 2), {0xF0000000, 1, 0xCFF0FEFE})))}}};
  return testing::fuzz_reader(data, size, [size](const SharedSource& source) {
    const auto board = size % 4 == 0 ? std::optional(find_board("vck190")->geometry) : std::nullopt;
    const std::optional<trace::TraceDesign> design = trace::read_trace_design(source, board);
    if (design) std::ignore = trace::analyse(recording, design, {}, {});
  });
}
