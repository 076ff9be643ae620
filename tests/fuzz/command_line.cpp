// A half-typed line as completion reads it, and its words as the parser reads them.
#include "completion/typed_line.hpp"
#include "line/values.hpp"
#include "reports/selection.hpp"
#include "support/fuzzing.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return testing::fuzz_reader(data, size, [](const SharedSource& source) {
    const cmd::Arguments arguments = cmd::parse_arguments(cmd::read_typed_line(source->head(source->size())).words);
    if (arguments.command == nullptr) return;
    static_cast<void>(cmd::report_options_from(arguments));
    static_cast<void>(cmd::format_from(arguments));
    static_cast<void>(cmd::seconds_from(arguments, "duration"));
    static_cast<void>(examine::Selection(arguments.all("report")));
  });
}
