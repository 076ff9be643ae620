#pragma once

#include "analysis/diff/diff.hpp"
#include "render/writers/section.hpp"

namespace aieutil::diff {

void print(const DiffReport& report, Page& page);
[[nodiscard]] Json report_json(const DiffReport& report);
void write_csv(const DiffReport& report, CsvWriter& csv);

}  // namespace aieutil::diff
