// MLIR, transactions and XRT's trace configuration, through to the names of a trace's slots.
#include "analysis/trace/trace_report.hpp"
#include "formats/user_files.hpp"
#include "support/fuzzing.hpp"
#include "support/trace_words.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const TraceRecording recording{
      .buffers = {{.bytes = memory_source("trace", testing::as_bytes(testing::in_packets(
                                                       testing::trace_header(1, 2), {0xF0000000, 1, 0xCFF0FEFE})))}}};
  return testing::fuzz_reader(data, size, [size](const SharedSource& source) {
    const auto board = size % 4 == 0 ? std::optional(find_board("vck190")->geometry) : std::nullopt;
    Capture capture{.trace = recording};
    capture::apply_hints({.designs = {source, source}, .board = board}, capture);
    std::ignore = trace::analyse(recording, capture.context, {});
  });
}
