#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/part.hpp"
#include "render/writers/section.hpp"

namespace aieutil {
struct Capture;
}

namespace aieutil::examine {

class Analysis;

/// One of the reports that `-r` can name.
struct ReportInfo {
  std::string_view name;
  std::string_view summary;
  std::string_view json_key;
  /// What it is made from; a capture with none of these has nothing for it. Empty for the report on the host.
  std::vector<Part> made_from;
  /// What adds to it.
  std::vector<Part> also_uses;
  /// It is shown for an input that holds it, when no report is named.
  bool shown_unasked = false;
  bool on_timeline = false;
  Section (*make)(Analysis&) = nullptr;
  /// Whether a capture that has its part has something for it too. Null if it always has.
  bool (*has_data)(const Capture&) = nullptr;

  [[nodiscard]] bool needs_capture() const { return make != nullptr; }
};

[[nodiscard]] std::span<const ReportInfo> report_catalogue();
/// In any case. Throws `UsageError` for a name that is not ours.
[[nodiscard]] const ReportInfo& find_report(std::string_view name);

}  // namespace aieutil::examine
