#pragma once

#include "analysis/check/report.hpp"
#include "render/writers/section.hpp"

namespace aieutil::check {

void print(const CheckReport& report, Page& page);
[[nodiscard]] Json report_json(const CheckReport& report);

}  // namespace aieutil::check
