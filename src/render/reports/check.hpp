#pragma once

#include "analysis/check/report.hpp"
#include "analysis/check/timeout_report.hpp"
#include "render/writers/section.hpp"

namespace aieutil::check {

void print(const CheckReport& report, Page& page);
[[nodiscard]] Json report_json(const CheckReport& report);

void print(const TimeoutReport& report, Page& page);
[[nodiscard]] Json report_json(const TimeoutReport& report);

}  // namespace aieutil::check
