#include "model/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"

namespace aieutil {

void Diagnostics::add(Diagnostic diagnostic) {
  const bool first_error = diagnostic.severity == Severity::error && !has_errors_;
  has_errors_ = has_errors_ || first_error;
  if (kept_.size() >= most_kept && !first_error) {
    ++dropped_;
  } else if (std::ranges::find(kept_, diagnostic) == kept_.end()) {
    kept_.push_back(std::move(diagnostic));
  }
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  std::vector<Diagnostic> result = kept_;
  std::ranges::stable_sort(result, {}, [](const Diagnostic& each) {
    return std::pair(each.at.line == 0 ? UINT32_MAX : each.at.line, each.at.column);
  });
  if (dropped_ != 0)
    result.push_back({.severity = Severity::note, .message = fmt::format("{} more not shown", dropped_)});
  return result;
}

std::string to_string(const Diagnostic& diagnostic) {
  std::string place = diagnostic.at.file.empty() ? "aieutil" : diagnostic.at.file;
  if (diagnostic.at.line != 0) place += fmt::format(":{}", diagnostic.at.line);
  if (diagnostic.at.line != 0 && diagnostic.at.column != 0) place += fmt::format(":{}", diagnostic.at.column);
  return printable(fmt::format("{}: {}: {}", place, name_of(diagnostic.severity), diagnostic.message));
}

Json diagnostics_json(const Diagnostics& diagnostics) {
  const auto unless_zero = [](std::uint32_t number) { return number == 0 ? Json() : Json(number); };
  Json list = Json::array();
  for (const Diagnostic& each : diagnostics.sorted()) {
    list.push_back(Json::object({{"severity", name_of(each.severity)},
                                 {"file", text_or_null(each.at.file)},
                                 {"line", unless_zero(each.at.line)},
                                 {"column", unless_zero(each.at.column)},
                                 {"message", each.message}}));
  }
  return list;
}

}  // namespace aieutil
