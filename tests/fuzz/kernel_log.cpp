// Saved kernel logs, and --since, which is taken from a first line that starts with '!'.
#include "error_rendering.hpp"
#include "formats/errors/saved_log.hpp"
#include "support/fuzzing.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return testing::fuzz_reader(data, size, [](const SharedSource& source) {
    (void)errors::looks_like_kernel_log(*source);
    (void)errors::read_saved_node(source);
    ReportOptions options;
    const std::string head = source->head(64);
    if (head.starts_with('!')) options.since = head.substr(1, head.find('\n') - 1);
    ErrorLog log = errors::read_kernel_log(source);
    errors::merge(log, log);
    errors::merge(log, errors::read_kernel_log(slice_source(source, source->size() / 2, source->size())));
    testing::render_errors(log, options);
  });
}
