#pragma once

#include "analysis/status/host_report.hpp"
#include "render/writers/section.hpp"

namespace aieutil::status {

void print(const HostReport& report, Page& page);
/// The value of `system.host`.
[[nodiscard]] Json report_json(const HostReport& report);
[[nodiscard]] Json xbutil_json(const HostReport& report);

}  // namespace aieutil::status
