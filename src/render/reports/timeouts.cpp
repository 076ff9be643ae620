#include "render/reports/timeouts.hpp"

#include "base/json.hpp"
#include "render/reports/check.hpp"

namespace aieutil::check {

void print(const TimeoutReport& report, Page& page) {
  page.blank();
  page.heading("Time-out");
  for (const StoppedAt& stop : report.stops)
    page.paragraph(fmt::format("A job timed out: {}.", stop.sentence), Tone::strong);
  for (const std::string& note : report.notes) page.paragraph(fmt::format("Note: {}.", note));
  page.blank();
  print(report.check, page);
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
