// Text encodings, lines and JSON. What parses must print as JSON that parses to the same.
#include "base/json.hpp"

#include <cstdlib>

#include "base/json_field.hpp"
#include "base/text_source.hpp"
#include "support/fuzzing.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  testing::fuzz_reader(data, size, [](const SharedSource& source) {
    return read_json_by_element(source,
                                {.key = "a", .take = [](std::size_t /*list*/, const JsonField& /*element*/) {}});
  });
  return testing::fuzz_reader(data, size, [](const SharedSource& source) {
    for (LineReader lines(source); lines.next();) {
    }
    const std::string printed = read_json(source, pipe_limit, "JSON").dump();
    if (parse_json(printed, "printed").dump() != printed) std::abort();
  });
}
