// A host trace. What is read must render.
#include "render/reports/spans.hpp"
#include "support/fuzzing.hpp"
#include "support/rendering.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return testing::fuzz_reader(data, size, [](const SharedSource& source) {
    const host_spans::TimedParts parts{.host_traces = {&source, 1}};
    testing::render_in_every_format(host_spans::analyse(parts, {}, {}), parts, {});
  });
}
