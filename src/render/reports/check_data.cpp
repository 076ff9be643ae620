#include "base/json.hpp"
#include "render/reports/bottleneck.hpp"
#include "render/reports/check.hpp"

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

Json report_json(const TimeoutReport& report) {
  const auto stop_json = [](const StoppedAt& stop) {
    return Json::object({{"instruction", stop.index},
                         {"text", stop.text},
                         {"waiting_instruction", stop.waiting_index},
                         {"waits_for", stop.waits_for}});
  };
  return Json::object(
      {{"stops", json_list(report.stops, stop_json)}, {"check", report_json(report.check)}, {"notes", report.notes}});
}

}  // namespace aieutil::check
