#include "measure/staging/remarks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil {

std::string list_units(const std::vector<Unit>& units, std::size_t most_named) {
  std::vector<std::string> names;
  for (std::size_t at = 0; at < std::min(units.size(), most_named); ++at) names.push_back(to_string(units[at]));
  if (units.size() > most_named) names.push_back(count_of(units.size() - most_named, "more unit"));
  return join_with_and(std::move(names));
}

void Remarks::add(Severity severity, const PlanEntry& entry, std::string subject, std::string text) {
  const auto same = std::ranges::find_if(remarks_, [&](const Remark& remark) {
    return remark.severity == severity && remark.origin == entry.origin && remark.subject == subject &&
           remark.text == text && (subject.empty() || remark.units.front().module == entry.unit.module);
  });
  if (same == remarks_.end()) {
    remarks_.push_back({severity, entry.origin, std::move(subject), std::move(text), {entry.unit}});
  } else if (subject.empty() || !contains(same->units, entry.unit)) {
    same->units.push_back(entry.unit);
  }
}

void Remarks::skip(const PlanEntry& entry, std::string_view reason) {
  if (entry.named) return add(Severity::error, entry, fmt::format("cannot be traced: {}", reason));
  add(Severity::warning, entry, fmt::format("not traced: {}", reason));
}

void Remarks::report(Diagnostics& diagnostics) const {
  std::vector<Remark> sorted = remarks_;
  std::ranges::stable_sort(sorted, [](const Remark& left, const Remark& right) {
    const auto key = [](const Remark& remark) {
      return std::tie(remark.units.front().module, remark.subject, remark.text);
    };
    return !right.subject.empty() && (left.subject.empty() || key(left) < key(right));
  });
  for (const Remark& remark : sorted) {
    const std::size_t others = remark.units.size() - 1;
    const std::string topic = remark.subject.empty()
                                  ? list_units(remark.units)
                                  : fmt::format("{} on {}{}", remark.subject, to_string(remark.units.front()),
                                                others == 0 ? "" : " and " + count_of(others, "more tile"));
    diagnostics.add({remark.severity, remark.origin, topic + ": " + remark.text});
  }
}

}  // namespace aieutil
