#pragma once

#include "analysis/diagnosis/array_map.hpp"
#include "analysis/diagnosis/bottleneck.hpp"
#include "render/writers/section.hpp"

namespace aieutil::diagnosis {

void print(const BottleneckReport& report, Page& page);
[[nodiscard]] Json report_json(const BottleneckReport& report);
void write_csv(const BottleneckReport& report, CsvWriter& csv);
void add_metrics(const BottleneckReport& report, MetricsWriter& metrics);
/// Who waits for whom, with the last timestamp of each tile that has one.
void print_step(const WaitStep& step, const std::vector<timestamps::LastStamp>& stamps, Page& page);
[[nodiscard]] Json steps_json(const std::vector<WaitStep>& steps, const std::vector<timestamps::LastStamp>& stamps);

/// North is up. A few columns get their figures; a whole VCK190 takes 106 screen columns, or 56 on a narrower screen.
void draw(const ArrayMap& map, Page& page);

}  // namespace aieutil::diagnosis
