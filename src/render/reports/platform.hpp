#pragma once

#include "model/platform.hpp"
#include "render/writers/section.hpp"

namespace aieutil::status {

void print(const PlatformReport& report, Page& page);
/// The value of `platforms`.
[[nodiscard]] Json report_json(const PlatformReport& report);
[[nodiscard]] Json xbutil_json(const PlatformReport& report);

}  // namespace aieutil::status
