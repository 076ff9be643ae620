#include <algorithm>

#include "base/text.hpp"
#include "render/reports/bottleneck.hpp"
#include "render/reports/check.hpp"

namespace aieutil::check {
namespace {

constexpr std::size_t usual_findings = 12;

Tone tone_of(const CheckReport& report) {
  if (report.verdict == Verdict::hangs) return Tone::bad;
  return report.verdict == Verdict::finishes && !report.stopped_at ? Tone::good : Tone::warning;
}

}  // namespace

void print(const CheckReport& report, Page& page) {
  page.narrow_to(80);
  page.heading("Check");
  page.verdict(report.summary, tone_of(report));
  if (!report.chain.empty()) page.blank();
  for (const diagnosis::WaitStep& step : report.chain) print_step(step, {}, page);
  std::vector<const Violation*> others;
  for (const Violation& finding : report.findings) {
    if (report.summary.find(finding.message) == std::string::npos) others.push_back(&finding);
  }
  if (!others.empty()) page.blank();
  const std::size_t shown = std::min(others.size(), page.room_for(usual_findings));
  for (const Violation* finding : std::span(others).first(shown)) {
    page.definition(name_of(finding->severity), name_of(Severity::warning).size(),
                    fmt::format("{} [{}]", finding->message, name_of(finding->rule)));
  }
  if (shown < others.size())
    page.line(fmt::format("... and {}; --verbose shows all.", count_of(others.size() - shown, "more finding")));
}

void print(const TimeoutReport& report, Page& page) {
  page.blank();
  page.heading("Time-out");
  for (const StoppedAt& stop : report.stops)
    page.paragraph(fmt::format("A job timed out: {}.", stop.sentence), Tone::strong);
  for (const std::string& note : report.notes) page.paragraph(fmt::format("Note: {}.", note));
  page.blank();
  print(report.check, page);
}

}  // namespace aieutil::check
