#pragma once

#include "analysis/diff/diff.hpp"
#include "render/writers/section.hpp"

namespace aieutil::diff {

void print(const DiffReport& report, Page& page);
[[nodiscard]] Json report_json(const DiffReport& report);
void write_csv(const DiffReport& report, CsvWriter& csv);

// What the text, the JSON and the HTML page share.

[[nodiscard]] bool is_count(double value);

[[nodiscard]] std::string value_text(double value);

[[nodiscard]] std::string percent_text(std::optional<double> percent);

}  // namespace aieutil::diff
