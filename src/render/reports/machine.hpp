#pragma once

#include "analysis/status/machine_reports.hpp"
#include "model/platform.hpp"
#include "render/writers/section.hpp"

namespace aieutil::status {

void print(const HostReport& report, Page& page);
/// The value of `system.host`.
[[nodiscard]] Json report_json(const HostReport& report);
[[nodiscard]] Json xbutil_json(const HostReport& report);

void print(const PlatformReport& report, Page& page);
/// The value of `platforms`.
[[nodiscard]] Json report_json(const PlatformReport& report);
[[nodiscard]] Json xbutil_json(const PlatformReport& report);

void print(const PartitionsReport& report, Page& page);
/// The value of `aie_partitions`, under xrt-smi's keys.
[[nodiscard]] Json report_json(const PartitionsReport& report);
[[nodiscard]] Json xbutil_json(const PartitionsReport& report);

// The words that the text and the JSON share.

[[nodiscard]] std::optional<std::string> status_of(const boards::HardwareContext& context);

[[nodiscard]] std::optional<std::string> priority_of(const boards::HardwareContext& context);

}  // namespace aieutil::status
