#pragma once

#include "analysis/status/partitions_report.hpp"
#include "render/writers/section.hpp"

namespace aieutil::status {

void print(const PartitionsReport& report, Page& page);
/// The value of `aie_partitions`, under xrt-smi's keys.
[[nodiscard]] Json report_json(const PartitionsReport& report);
[[nodiscard]] Json xbutil_json(const PartitionsReport& report);

// The words that the text and the JSON share.

[[nodiscard]] std::optional<std::string> status_of(const boards::HardwareContext& context);

[[nodiscard]] std::optional<std::string> priority_of(const boards::HardwareContext& context);

}  // namespace aieutil::status
