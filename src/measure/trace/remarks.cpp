#include "measure/trace/remarks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace aieutil::trace_setup {

std::string list_units(const std::vector<Unit>& units, std::size_t most_named) {
  std::vector<std::string> names;
  for (std::size_t at = 0; at < std::min(units.size(), most_named); ++at) names.push_back(to_string(units[at]));
  if (units.size() > most_named) names.push_back(count_of(units.size() - most_named, "more unit"));
  if (names.size() < 2) return join(names, "");
  const std::string last = names.back();
  names.pop_back();
  return join(names, ", ") + " and " + last;
}

void Remarks::add(Severity severity, const PlanEntry& entry, std::string text) {
  const auto same = std::ranges::find_if(remarks_, [&](const Remark& remark) {
    return remark.severity == severity && remark.origin == entry.origin && remark.text == text;
  });
  if (same == remarks_.end()) {
    remarks_.push_back({.severity = severity, .origin = entry.origin, .text = std::move(text), .units = {entry.unit}});
  } else {
    same->units.push_back(entry.unit);
  }
}

void Remarks::skip(const PlanEntry& entry, std::string_view reason) {
  if (entry.named) return add(Severity::error, entry, fmt::format("cannot be traced: {}", reason));
  add(Severity::warning, entry, fmt::format("not traced: {}", reason));
}

void Remarks::report(Diagnostics& diagnostics) const {
  for (const Remark& remark : remarks_) {
    std::string message = list_units(remark.units) + ": " + remark.text;
    switch (remark.severity) {
      case Severity::note: diagnostics.note(remark.origin, std::move(message)); break;
      case Severity::warning: diagnostics.warning(remark.origin, std::move(message)); break;
      case Severity::error: diagnostics.error(remark.origin, std::move(message)); break;
    }
  }
}

}  // namespace aieutil::trace_setup
