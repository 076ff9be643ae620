#include "reports/selection.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil::examine {

Selection::Selection(std::span<const std::string> words) {
  for (const std::string& word : words) {
    for (const std::string_view name : split(word, ',')) {
      if (equal_ignoring_case(trim(name), "all")) {
        for (const ReportInfo& info : report_catalogue()) add(info, false);
      } else {
        add(find_report(trim(name)), true);
      }
    }
  }
}

void Selection::add(const ReportInfo& info, bool named) {
  ChosenReport* earlier = find_by(reports_, &info, &ChosenReport::info);
  if (earlier == nullptr) return reports_.push_back({.info = &info, .named = named});
  earlier->named = earlier->named || named;
}

void Selection::add_those_with(bool ReportInfo::*property) {
  for (const ReportInfo& info : report_catalogue()) {
    if (info.*property) add(info, false);
  }
}

bool Selection::includes(std::string_view name) const {
  return std::ranges::any_of(reports_, [&](const ChosenReport& report) { return report.info->name == name; });
}

bool Selection::names(std::string_view name) const {
  return std::ranges::any_of(reports_,
                             [&](const ChosenReport& report) { return report.named && report.info->name == name; });
}

bool Selection::needs_capture() const {
  return std::ranges::any_of(reports_, [](const ChosenReport& report) { return report.info->needs_capture(); });
}

Parts Selection::parts() const {
  Parts parts;
  for (const ChosenReport& report : reports_) {
    parts.insert(report.info->made_from.begin(), report.info->made_from.end());
    parts.insert(report.info->also_uses.begin(), report.info->also_uses.end());
  }
  return parts;
}

std::vector<std::string> Selection::drop_those_without_data(const Capture& capture) {
  std::vector<std::string> reasons;
  std::erase_if(reports_, [&](const ChosenReport& report) {
    if (report.named || !report.info->needs_capture()) return false;
    const Part part = report.info->made_from.front();
    const auto absence = capture.absent.find(part);
    // What could not be read is to be reported as that, not passed over.
    if (absence != capture.absent.end() && absence->second.failed) return false;
    if (absence != capture.absent.end()) add_once(reasons, absence->second.reason);
    return !capture.has(part) || (report.info->has_data != nullptr && !report.info->has_data(capture));
  });
  return reasons;
}

}  // namespace aieutil::examine
