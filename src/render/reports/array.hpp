#pragma once

#include "analysis/status/array_reports.hpp"
#include "render/writers/section.hpp"

namespace aieutil::status {

void print(const CoreTilesReport& report, Page& page);
[[nodiscard]] Json report_json(const CoreTilesReport& report);
[[nodiscard]] Json xbutil_json(const CoreTilesReport& report);
void print(const TileRowsReport& report, Page& page);
[[nodiscard]] Json report_json(const TileRowsReport& report);
[[nodiscard]] Json xbutil_json(const TileRowsReport& report);

}  // namespace aieutil::status
