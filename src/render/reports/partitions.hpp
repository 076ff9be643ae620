#pragma once

#include "analysis/status/partitions_report.hpp"
#include "render/writers/section.hpp"

namespace aieutil::status {

void print(const PartitionsReport& report, Page& page);
/// The value of `aie_partitions`, under xrt-smi's keys.
[[nodiscard]] Json report_json(const PartitionsReport& report);
[[nodiscard]] Json xbutil_json(const PartitionsReport& report);

}  // namespace aieutil::status
