#pragma once

#include "render/timeline/one_timeline.hpp"
#include "render/timeline/write.hpp"
#include "render/writers/section.hpp"
#include "render/writers/terminal_page.hpp"

namespace aieutil::testing {

/// For fuzz targets: writes a report in each of its formats, and the parts that it was made of as each timeline.
template <Renderable Report>
void render_in_every_format(const Report& report, const host_spans::TimedParts& parts, const Context& context) {
  StringOutput output;
  for (const bool verbose : {false, true}) {
    TerminalPage page(output, {.verbose = verbose});
    print(report, page);
  }
  output.write(dump_json(report_json(report)));
  CsvWriter csv(output);
  write_csv(report, csv);
  MetricsWriter metrics(std::vector<MetricLabel>{});
  add_metrics(report, metrics);
  metrics.write(output);
  for (const auto format : {timeline::Format::perfetto, timeline::Format::chrome, timeline::Format::vcd}) {
    host_spans::write_one_timeline(format, parts, context, {}, output);
  }
}

}  // namespace aieutil::testing
