// Stamp buffers, Ascend's logs and dumps, record_timer_ts.json and files of names. What is read must render.
#include "render/reports/timestamps.hpp"
#include "formats/timestamps/read.hpp"
#include "support/fuzzing.hpp"
#include "support/rendering.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  testing::fuzz_reader(data, size, [](const SharedSource& source) { return timestamps::read_id_names(source); });
  testing::fuzz_reader(data, size, [](const SharedSource& source) {
    return timestamps::parse_between(std::vector{source->head(32)}, {});
  });
  return testing::fuzz_reader(data, size, [](const SharedSource& source) {
    const timestamps::StampLog log = timestamps::read_stamps(source);
    const Context context{.clock = Clock{Megahertz{50}, "--clock"}};
    const ReportOptions options{.between = {"7,8", "8,1"}};
    testing::render_in_every_format(timestamps::analyse(log, context, options), {.stamps = &log}, context);
  });
}
