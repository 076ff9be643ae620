#include "render/reports/check.hpp"

#include "base/json.hpp"
#include "render/reports/bottleneck.hpp"

namespace aieutil::check {

Json report_json(const CheckReport& report) {
  const auto finding_json = [&](const Violation& finding) {
    return Json::object({{"rule", finding.rule},
                         {"severity", finding.severity},
                         {"message", finding.message},
                         {"column", finding.tile ? Json(finding.tile->column) : Json()},
                         {"row", finding.tile ? Json(finding.tile->row) : Json()},
                         {"instruction", report.counts_lines ? std::nullopt : finding.instruction}});
  };
  return Json::object({{"verdict", report.verdict},
                       {"summary", report.summary},
                       {"findings", json_list(report.findings, finding_json)},
                       {"chain", steps_json(report.chain, {})}});
}

}  // namespace aieutil::check
